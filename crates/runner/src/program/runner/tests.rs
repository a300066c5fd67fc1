use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::exec::fake::printing;
use crate::program::Program;

/// Runs one case `times` times. Returns the program, its verdicts, and for each run `w` if it was in place, `f` if it was fresh
/// and `s` if it was spawned.
fn trial(
    times: usize,
    respond: impl Fn(bool, usize) -> Option<Run> + Send + Sync + 'static,
) -> (Program, Vec<Verdict>, String) {
    let log = Arc::new(Mutex::new(String::new()));
    let shared = Arc::clone(&log);
    let program = Program::fake(move |_: &str, way| {
        let mut log = shared.lock().unwrap();
        log.push(['w', 'f', 's'][way as usize]);
        if way == Way::Spawned {
            // A spawn costs far more than a warm run, which is what makes spot checks rare.
            std::thread::sleep(Duration::from_millis(20));
        }
        respond(way != Way::Spawned, log.len())
    });
    let case = Case {
        input: "the input".into(),
        expected: "1 3 -".into(),
        work: 3,
    };
    let verdicts = (0..times)
        .map(|_| program.run(&case, RunMode::Confirmed).unwrap().verdict)
        .collect();
    let log = log.lock().unwrap().clone();
    (program, verdicts, log)
}

fn right() -> Run {
    printing("1 3 -")
}

fn right_if(is_right: bool) -> Option<Run> {
    Some(if is_right { right() } else { printing("1 1 +") })
}

#[test]
fn the_first_pass_is_spot_checked_and_the_next_are_not() {
    let (program, verdicts, log) = trial(3, |_, _| right_if(true));
    assert_eq!(
        (verdicts, log.as_str(), program.fallback_note()),
        (vec![Verdict::Ok; 3], "wsww", None)
    );
}

#[test]
fn a_warning_names_the_same_input_in_any_order_of_cases() {
    for inputs in [["b", "aa", "a"], ["a", "b", "aa"], ["aa", "a", "b"]] {
        let program = Program::fake(|_: &str, _| {
            Some(Run {
                is_one_line: false,
                ..right()
            })
        });
        for input in inputs {
            program
                .run(
                    &Case {
                        input: input.into(),
                        expected: "1 3 -".into(),
                        work: 3,
                    },
                    RunMode::Spawned,
                )
                .unwrap();
        }
        let named: Vec<_> = program
            .warnings(false)
            .into_iter()
            .map(|warning| warning.input)
            .collect();
        assert_eq!(named, [Some("a".into())]);
    }
}

#[test]
fn every_failure_is_confirmed_by_a_spawn() {
    let (program, verdicts, log) = trial(2, |_, _| right_if(false));
    assert_eq!(
        (verdicts, log.as_str(), program.fallback_note()),
        (vec![Verdict::WrongAnswer; 2], "wsws", None)
    );
}

#[test]
fn a_failure_that_only_the_host_shows_is_a_pass_and_ends_warm_running() {
    let (program, verdicts, log) = trial(2, |warm, _| right_if(!warm));
    assert_eq!(
        (verdicts, log.as_str()),
        (
            vec![Verdict::Ok; 2],
            &*format!("w{0}f{0}s", "s".repeat(SPAWNS_TO_CLEAR + 1))
        )
    );
    assert_eq!(
        program.warnings(false)[0].input.as_deref(),
        Some("the input")
    );
    assert!(
        program
            .fallback_note()
            .unwrap()
            .contains("wrong-answer warm and ok when spawned")
    );
    assert!(!program.passes_are_in_doubt());
}

#[test]
fn a_failed_spot_check_is_a_failure_and_puts_warm_passes_in_doubt() {
    let (program, verdicts, log) = trial(2, |warm, _| right_if(warm));
    assert_eq!(
        (verdicts, log.as_str()),
        (vec![Verdict::WrongAnswer; 2], "wss")
    );
    assert!(!program.passes_are_in_doubt(), "no warm pass was counted");
    let (program, _, _) = batch(&[5, 4, 9], |work, way| work != 9 || way != Way::Spawned);
    assert!(program.passes_are_in_doubt());
}

#[test]
fn a_host_that_does_not_start_is_not_asked_again() {
    let (program, _, log) = trial(2, |warm, _| if warm { None } else { right_if(true) });
    assert_eq!(log, "wfss");
    assert!(
        program.fallback_note().unwrap().ends_with("no room.") && !program.passes_are_in_doubt()
    );
}

#[test]
fn a_pass_is_spawned_too_once_it_uses_over_half_of_a_limit() {
    for (millis, memory, expected) in [(500, 500, "wsw"), (501, 0, "wsws"), (0, 501, "wsws")] {
        let run = Run {
            cpu: Duration::from_millis(millis),
            memory,
            ..right()
        };
        assert_eq!(trial(2, move |_, _| Some(run.clone())).2, expected);
    }
}

#[test]
fn a_time_limit_counts_when_it_is_met_twice() {
    let slow = || {
        Some(Run {
            end: End::CpuTime,
            ..right()
        })
    };
    let (_, verdicts, log) = trial(1, move |_, _| slow());
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::TimeLimit], "ws"));
    let (_, verdicts, log) = trial(
        1,
        move |_, nth| if nth == 2 { slow() } else { right_if(true) },
    );
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::Ok], "wss"));
}

#[test]
fn a_warm_failure_stands_if_any_of_several_spawns_repeats_it() {
    let (program, verdicts, log) = trial(1, |warm, nth| right_if(!warm && nth != 6));
    assert_eq!(
        (verdicts, log.as_str(), program.warnings(true).len()),
        (vec![Verdict::WrongAnswer], "wsssss", 0)
    );
}

/// Runs cases whose input and work are these numbers, as one batch. Returns the verdicts, and the inputs of the spawns.
fn batch(works: &[usize], is_right: fn(usize, Way) -> bool) -> (Program, Vec<Verdict>, Vec<usize>) {
    let spawned = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&spawned);
    let program = Program::fake(move |input: &str, way| {
        if way == Way::Spawned {
            shared.lock().unwrap().push(input.parse().unwrap());
            std::thread::sleep(Duration::from_millis(20));
        }
        right_if(is_right(input.parse().unwrap(), way))
    });
    let cases: Vec<Case> = works
        .iter()
        .map(|&work| Case {
            input: work.to_string(),
            expected: "1 3 -".into(),
            work,
        })
        .collect();
    let mut verdicts = Vec::new();
    let take = &mut |outcome: Outcome| {
        verdicts.push(outcome.verdict);
        ControlFlow::Continue(())
    };
    program
        .run_each(&cases, RunMode::Confirmed, &AtomicBool::new(false), take)
        .unwrap();
    let spawned = spawned.lock().unwrap().clone();
    (program, verdicts, spawned)
}

#[test]
fn of_a_batch_the_first_pass_the_longest_pass_and_each_failure_are_spawned() {
    let (_, verdicts, spawned) = batch(&[5, 6, 9, 8, 7], |work, _| work != 9);
    assert_eq!(
        verdicts,
        [
            Verdict::Ok,
            Verdict::Ok,
            Verdict::WrongAnswer,
            Verdict::Ok,
            Verdict::Ok
        ]
    );
    assert_eq!(spawned, [5, 9, 8]);
}

#[test]
fn the_rest_of_a_batch_is_run_again_once_one_of_its_passes_is_false() {
    let (_, verdicts, spawned) = batch(&[5, 9, 6], |work, way| work == 5 || way != Way::Spawned);
    assert_eq!(
        (verdicts, spawned),
        (
            vec![Verdict::Ok, Verdict::WrongAnswer, Verdict::WrongAnswer],
            vec![5, 9, 6]
        )
    );
}

#[test]
fn a_program_that_fails_only_in_place_goes_on_warm_with_nothing_said() {
    let (program, verdicts, _) = batch(&[5, 6], |_, way| way != Way::InPlace);
    assert_eq!(
        (
            verdicts,
            program.fallback_note(),
            program.warnings(true).len()
        ),
        (vec![Verdict::Ok; 2], None, 0)
    );
}
