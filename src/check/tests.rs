use pipefuzz_generator::{Grid, Puzzle, validate};

use super::*;
use crate::exec::Attempt;
use crate::exec::fake::printing;
use crate::program::Program;

/// Checks a program that is wrong where `is_wrong` says so, given the puzzle and whether it runs warm.
fn check(is_wrong: impl Fn(&Puzzle, bool) -> bool + Send + Sync + 'static) -> CheckResult {
    let program = Program::fake(move |request| {
        let puzzle = validate(Grid::read(request.input.as_bytes()).unwrap()).unwrap();
        if !request.warm && !is_wrong(&puzzle, false) && puzzle.steps() == 3 {
            // A slow spawn uses up the time for spot checks, so the small puzzles after it pass on the host's word.
            std::thread::sleep(Duration::from_millis(5));
        }
        Attempt::Ran(if is_wrong(&puzzle, request.warm) { printing("no") } else { printing(puzzle.answer()) })
    });
    Checker::new(1, Profile::Statement, Duration::from_secs(60)).check(&Contestant::from_program(program)).unwrap()
}

fn smallest(result: &CheckResult) -> (usize, bool) {
    let finding = result.finding.as_ref().unwrap();
    (finding.failure.puzzle.cells(), finding.is_proved)
}

#[test]
fn a_counterexample_is_proved_by_all_the_puzzles_with_fewer_cells() {
    let result = check(|puzzle, _| puzzle.cells() >= 10 && puzzle.profile() == Profile::Strict);
    assert_eq!((smallest(&result), result.covered.all_up_to_cells), ((10, true), Some(9)));
}

#[test]
fn a_proof_starts_again_when_a_warm_pass_turns_out_false() {
    // The host hides both faults. The large one is seen, since each longest route so far is spawned.
    let hidden = |puzzle: &Puzzle| puzzle.grid().to_string() == "5 1\nM\n|\n.\n|\nZ\n";
    let result = check(move |puzzle, warm| !warm && (hidden(puzzle) || puzzle.steps() > 100));
    assert_eq!(smallest(&result), (5, true));
}
