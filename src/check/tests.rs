use std::sync::atomic::{AtomicUsize, Ordering};

use pipefuzz_generator::{Block, Grid, Profile, validate};
use pipefuzz_runner::exec::fake::printing;
use pipefuzz_runner::exec::{End, Way};
use pipefuzz_runner::program::Program;

use super::*;

/// A finding ends a check early, so this only keeps a slow machine from mattering.
const AMPLE: Duration = Duration::from_secs(60);

/// Checks a program that is wrong where `is_wrong` says so, given the puzzle and whether it runs warm.
fn check(
    budget: Duration,
    is_wrong: impl Fn(&Puzzle, bool) -> bool + Send + Sync + 'static,
) -> CheckResult {
    let program = Program::fake(move |input: &str, way| {
        let puzzle = validate(Grid::read(input.as_bytes()).unwrap()).unwrap();
        let is_wrong = is_wrong(&puzzle, way != Way::Spawned);
        if way == Way::Spawned && !is_wrong && puzzle.steps() == 3 {
            // A slow spawn uses up the time for spot checks, so the small puzzles after it pass on the host's word.
            std::thread::sleep(Duration::from_millis(5));
        }
        Some(if is_wrong {
            printing("no")
        } else {
            printing(puzzle.answer())
        })
    });
    Checker::new(1, Bounds::of(Profile::Statement), budget)
        .check(&Contestant::from_program(program))
        .unwrap()
}

fn smallest(result: &CheckResult) -> (usize, bool) {
    let finding = result.finding().unwrap();
    (finding.failure.puzzle.cells(), finding.is_proved)
}

#[test]
fn a_counterexample_is_proved_by_all_the_puzzles_with_fewer_cells() {
    let result = check(AMPLE, |puzzle, _| {
        puzzle.cells() >= 10 && puzzle.profile() == Profile::Strict
    });
    assert_eq!(
        (smallest(&result), result.covered.all_up_to_cells),
        ((10, true), Some(9))
    );
}

#[test]
fn a_proof_starts_again_when_a_warm_pass_turns_out_false() {
    // The host hides both faults. The large one is seen, since long routes that pass warm are spot-checked.
    let hidden = |puzzle: &Puzzle| puzzle.grid().to_string() == "5 1\nM\n|\n.\n|\nZ\n";
    let spawned_anyway = required::required(Profile::Statement);
    let is_large = move |puzzle: &Puzzle| puzzle.steps() > 100 && !spawned_anyway.contains(puzzle);
    let result = check(AMPLE, move |puzzle, warm| {
        !warm && (hidden(puzzle) || is_large(puzzle))
    });
    assert_eq!(smallest(&result), (5, true));
}

#[test]
fn with_no_time_the_required_puzzles_and_the_floor_are_still_run_and_a_failure_still_shrinks() {
    let right = check(Duration::ZERO, |_, _| false);
    assert!(right.is_ok() && right.covered.required == 64 && right.covered.random == 4000);
    assert_eq!(
        (right.covered.all_up_to_cells, right.thorough()),
        (Some(9), Some(true))
    );
    assert_eq!(
        Covered {
            enumerated: 3,
            required: 40,
            random: 500,
            ..Covered::default()
        }
        .cases(),
        543
    );
    let never_plus = check(Duration::ZERO, |puzzle, _| {
        puzzle.answer().block == Block::Cross
    });
    assert!(never_plus.cases() <= 10 && smallest(&never_plus).0 <= 16);
    assert!(smallest(&check(Duration::ZERO, |puzzle, _| puzzle.steps() > 40)).0 < 100);
    let beside = check(Duration::ZERO, |puzzle, _| {
        puzzle.profile() > Profile::Strict
    });
    assert!(matches!(
        beside.finding().unwrap().on_strict,
        OnStrict::Passes(Covered { required: 64, .. })
    ));
}

#[test]
fn a_failure_that_comes_by_chance_is_counted_and_never_proved() {
    let runs = std::sync::atomic::AtomicU64::new(1);
    let result = check(AMPLE, move |_, _| {
        !runs
            .fetch_add(1, std::sync::atomic::Ordering::Relaxed)
            .is_multiple_of(20)
    });
    let finding = result.finding().unwrap();
    assert!(
        !finding.is_proved
            && finding.reruns.count == 150
            && (7..=8).contains(&finding.reruns.passes)
    );
}

#[test]
fn a_suspected_loop_counts_only_if_two_spawns_meet_the_time_limit() {
    let verdict = |time_limits: usize| {
        let spawns = AtomicUsize::new(0);
        let program = Program::fake(move |input: &str, way| {
            let puzzle = validate(Grid::read(input.as_bytes()).unwrap()).unwrap();
            let mut run = printing(puzzle.answer());
            if puzzle.answer().block == Block::Cross
                && (way != Way::Spawned || spawns.fetch_add(1, Ordering::Relaxed) < time_limits)
            {
                run.end = End::CpuTime;
            }
            Some(run)
        });
        let checker = Checker::new(1, Bounds::of(Profile::Statement), Duration::ZERO);
        let result = checker.check(&Contestant::from_program(program));
        let result = result.unwrap();
        assert!(result.cases() > 1);
        result.verdict().unwrap()
    };
    assert_eq!(
        [0, 1, usize::MAX].map(verdict),
        [Verdict::Ok, Verdict::Ok, Verdict::TimeLimit]
    );
}

#[test]
fn only_a_program_that_has_used_a_minute_stops_short_of_the_floor() {
    let taking = |millis: u64| {
        let program = Program::fake(move |input: &str, _| {
            let answer = validate(Grid::read(input.as_bytes()).unwrap())
                .unwrap()
                .answer();
            Some(pipefuzz_runner::exec::Run {
                cpu: Duration::from_millis(millis),
                ..printing(answer)
            })
        });
        let result = Checker::new(1, Bounds::of(Profile::Statement), Duration::ZERO)
            .check(&Contestant::from_program(program));
        result
            .map(|result| (result.thorough(), result.cases()))
            .unwrap()
    };
    assert_eq!(taking(100), (Some(false), 600));
    assert_eq!(taking(10).0, Some(true));
}

#[test]
fn with_no_time_many_turns_and_oblong_boards_are_still_met() {
    let is_caught = |max_side: usize, is_wrong: fn(usize, usize, usize) -> bool| {
        let program = Program::fake(move |input: &str, _| {
            let puzzle = validate(Grid::read(input.as_bytes()).unwrap()).unwrap();
            let turns = input
                .lines()
                .skip(1)
                .flat_map(|row| row.matches(char::is_numeric))
                .count();
            let is_wrong = is_wrong(puzzle.grid().rows(), puzzle.grid().cols(), turns);
            Some(if is_wrong {
                printing("")
            } else {
                printing(puzzle.answer())
            })
        });
        let checker = Checker::new(
            1,
            Bounds {
                max_side,
                ..Bounds::of(Profile::Statement)
            },
            Duration::ZERO,
        );
        !checker
            .check(&Contestant::from_program(program))
            .unwrap()
            .is_ok()
    };
    assert!(is_caught(25, |_, _, turns| turns > 480));
    assert!(is_caught(120, |rows, cols, _| cols > 100
        && cols > 2 * rows
        && rows > 3));
    assert!(is_caught(120, |rows, cols, _| rows == 1 && cols > 100));
    assert!(is_caught(120, |rows, cols, _| cols == 1 && rows > 100));
    assert!(!is_caught(120, |rows, _, _| rows > 120));
}
