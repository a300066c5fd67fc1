//! The validator follows the gas and counts. Here it is held against another argument: a plan is complete when every
//! opening is matched, each city has one pipe, and all the pipe is one connected piece.

use pipefuzz_generator::{Answer, Block, Cell, Generator, Grid, Options, Profile, Side, validate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn is_complete(grid: &Grid, added: Answer) -> bool {
    let cell = |row, col| {
        if (row, col) == (added.row, added.col) {
            Some(Cell::Block(added.block))
        } else {
            grid.cell(row, col)
        }
    };
    // A crossing is two pieces, one for each axis.
    let piece = |row, col, side: Side| {
        (
            row,
            col,
            cell(row, col) == Some(Cell::Block(Block::Cross)) && side as u8 % 2 == 1,
        )
    };
    let mut joints = Vec::new();
    let mut cities = Vec::new();
    for (row, col) in (1..=grid.rows()).flat_map(|row| (1..=grid.cols()).map(move |col| (row, col)))
    {
        let Some(Cell::Block(block)) = cell(row, col) else {
            continue;
        };
        for side in Side::ALL.into_iter().filter(|&side| block.opens(side)) {
            let (next_row, next_col) = [
                (row - 1, col),
                (row, col + 1),
                (row + 1, col),
                (row, col - 1),
            ][side as usize];
            match cell(next_row, next_col) {
                Some(Cell::Block(next)) if next.opens(side.opposite()) => {}
                Some(city @ (Cell::M | Cell::Z)) => cities.push(city),
                _ => return false,
            }
            joints.push((piece(row, col, side), piece(next_row, next_col, side)));
        }
    }
    let mut reached = vec![joints[0].0];
    while let Some(index) = joints.iter().position(|(from, _)| reached.contains(from)) {
        reached.push(joints.swap_remove(index).1);
    }
    cities.sort();
    cities == [Cell::M, Cell::Z] && joints.is_empty()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_grid_is_a_puzzle_when_one_block_matches_and_connects_everything(
        case: u64,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b".|-+1234".to_vec())), 0..3),
    ) {
        let options = Options::new(5).rows(1..=6).cols(1..=6).profile(Profile::Loose);
        let mut text = Generator::new(options).unwrap().case(case).grid().to_string().into_bytes();
        let cells: Vec<usize> = (4..text.len()).filter(|&at| !b"\nMZ".contains(&text[at])).collect();
for (cell, symbol) in edits.iter() { text[*cell.get(&cells)] = *symbol; }
        let grid = Grid::read(&text).unwrap();
        let empty = (1..=6).flat_map(|row| (1..=6).map(move |col| (row, col))).filter(|&(row, col)| grid.cell(row, col) == Some(Cell::Empty));
        let tries = empty.flat_map(|(row, col)| Block::ALL.map(|block| Answer { row, col, block }));
        let answers: Vec<Answer> = tries.filter(|&added| is_complete(&grid, added)).collect();
        prop_assert_eq!(validate(grid).ok().map(|puzzle| puzzle.answer()), (answers.len() == 1).then(|| answers[0]));
    }
}
