//! The time for each stage of a case, by the side of the board: `cargo bench`.

use std::hint::black_box;

use divan::Bencher;
use divan::counter::ItemsCount;
use pipefuzz::{Generator, Grid, Options, Solver, builtin};

const SIDES: [usize; 4] = [5, 25, 200, 2000];

fn main() {
    divan::main();
}

fn generator(side: usize) -> Generator {
    Generator::new(Options::new(1).rows(side..=side).cols(side..=side))
        .expect("these sizes have puzzles")
}

/// Enough cases to meet every shape several times, and for the branch predictor not to learn them.
fn case_count(side: usize) -> u64 {
    if side > 25 { 104 } else { 10_000 }
}

fn grids(side: usize) -> Vec<Grid> {
    let mut generator = generator(side);
    (0..case_count(side))
        .map(|case| generator.case(case).grid().clone())
        .collect()
}

#[divan::bench(args = SIDES, sample_count = 5)]
fn generate(bencher: Bencher, side: usize) {
    let mut generator = generator(side);
    bencher
        .counter(ItemsCount::new(case_count(side)))
        .bench_local(|| {
            for case in 0..case_count(side) {
                black_box(generator.case(case));
            }
        });
}

#[divan::bench(args = SIDES, sample_count = 5)]
fn validate(bencher: Bencher, side: usize) {
    let grids = grids(side);
    bencher
        .counter(ItemsCount::new(grids.len()))
        .bench_local(|| {
            for grid in &grids {
                black_box(pipefuzz::validate(grid.clone()).is_ok());
            }
        });
}

fn solve(bencher: Bencher, name: &str, grids: &[Grid]) {
    let solver = builtin(name).expect("a built-in solver");
    bencher
        .counter(ItemsCount::new(grids.len()))
        .bench_local(|| {
            for grid in grids {
                black_box(solver.solve(grid));
            }
        });
}

#[divan::bench(args = SIDES, sample_count = 5)]
fn trace_simulate(bencher: Bencher, side: usize) {
    solve(bencher, "trace-simulate", &grids(side));
}

#[divan::bench(args = SIDES, sample_count = 5)]
fn neighbor_inference(bencher: Bencher, side: usize) {
    solve(bencher, "neighbor-inference", &grids(side));
}

#[divan::bench(args = SIDES, sample_count = 2)]
fn brute_force(bencher: Bencher, side: usize) {
    solve(
        bencher,
        "brute-force",
        &grids(side)[..if side > 200 { 13 } else { 104 }],
    );
}
