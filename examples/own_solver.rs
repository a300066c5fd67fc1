//! Plugs a Rust solver into a campaign. Run it with `cargo run --release --example own_solver`.

use pipefuzz::{Answer, Block, Campaign, Cell, Grid, Options, Side, Solver};

/// Looks for an empty cell that some block joins up. It never counts a city as an opening.
struct Neighbors;

impl Solver for Neighbors {
    fn name(&self) -> &str {
        "neighbors"
    }

    fn solve(&self, grid: &Grid) -> Option<Answer> {
        let opens = |row, col, side| matches!(grid.cell(row, col), Some(Cell::Block(block)) if block.opens(side));
        let cells = (1..=grid.rows()).flat_map(|row| (1..=grid.cols()).map(move |col| (row, col)));
        cells
            .filter(|&(row, col)| grid.cell(row, col) == Some(Cell::Empty))
            .find_map(|(row, col)| {
                let wanted = [
                    opens(row - 1, col, Side::Down),
                    opens(row, col + 1, Side::Left),
                    opens(row + 1, col, Side::Up),
                    opens(row, col - 1, Side::Right),
                ];
                let block = Block::ALL
                    .into_iter()
                    .find(|block| Side::ALL.map(|side| block.opens(side)) == wanted)?;
                Some(Answer { row, col, block })
            })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for &profile in pipefuzz::Profile::ALL {
        let campaign = Campaign::new(Options::new(7).profile(profile), 10_000).solver(Neighbors);
        match campaign.run()?.first() {
            None => println!("{profile}: right on every case"),
            Some(found) => print!("{profile}: {} on\n{}", found.verdict, found.puzzle.grid()),
        }
    }
    Ok(())
}
