use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::exec::fake::printing;
use crate::program::Program;

/// Runs one case `times` times. Returns the program, its verdicts, and `w` or `s` for each warm run or spawn.
fn trial(
    times: usize,
    respond: impl Fn(bool, usize) -> Attempt + Send + Sync + 'static,
) -> (Program, Vec<Verdict>, String) {
    let log = Arc::new(Mutex::new(String::new()));
    let shared = Arc::clone(&log);
    let program = Program::fake(move |request| {
        let mut log = shared.lock().unwrap();
        log.push(if request.warm { 'w' } else { 's' });
        if !request.warm {
            // A spawn costs far more than a warm run, which is what makes spot checks rare.
            std::thread::sleep(Duration::from_millis(20));
        }
        respond(request.warm, log.len())
    });
    let case = Case { input: "the input".into(), expected: "1 3 -".into(), work: 3 };
    let verdicts =
        (0..times).map(|_| program.run(&case, RunMode::Confirmed, &AtomicBool::new(false)).unwrap().verdict).collect();
    let log = log.lock().unwrap().clone();
    (program, verdicts, log)
}

fn right() -> Run {
    printing("1 3 -")
}

fn right_if(is_right: bool) -> Attempt {
    Attempt::Ran(if is_right { right() } else { printing("1 1 +") })
}

#[test]
fn the_first_pass_is_spot_checked_and_the_next_are_not() {
    let (program, verdicts, log) = trial(3, |_, _| right_if(true));
    assert_eq!((verdicts, log.as_str(), program.fallback_note()), (vec![Verdict::Ok; 3], "wsww", None));
}

#[test]
fn every_failure_is_confirmed_by_a_spawn() {
    let (program, verdicts, log) = trial(2, |_, _| right_if(false));
    assert_eq!((verdicts, log.as_str(), program.fallback_note()), (vec![Verdict::WrongAnswer; 2], "wsws", None));
}

#[test]
fn a_failure_that_only_the_host_shows_is_a_pass_and_ends_warm_running() {
    let (program, verdicts, log) = trial(2, |warm, _| right_if(!warm));
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::Ok; 2], &*format!("w{}", "s".repeat(SPAWNS_TO_CLEAR + 2))));
    assert_eq!(program.warnings(false)[0].input.as_deref(), Some("the input"));
    assert!(program.fallback_note().unwrap().contains("wrong-answer warm and ok when spawned"));
    assert!(!program.passes_are_in_doubt());
}

#[test]
fn a_failed_spot_check_is_a_failure_and_puts_warm_passes_in_doubt() {
    let (program, verdicts, log) = trial(2, |warm, _| right_if(warm));
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::WrongAnswer; 2], "wss"));
    assert!(program.passes_are_in_doubt());
}

#[test]
fn a_host_that_does_not_start_is_not_asked_again() {
    let (program, _, log) = trial(2, |warm, _| if warm { Attempt::NoHost("no room".into()) } else { right_if(true) });
    assert_eq!(log, "wss");
    assert!(program.fallback_note().unwrap().ends_with("no room.") && !program.passes_are_in_doubt());
}

#[test]
fn a_pass_is_spawned_too_once_it_uses_over_half_of_a_limit() {
    for (millis, memory, expected) in [(500, 500, "wsw"), (501, 0, "wsws"), (0, 501, "wsws")] {
        let run = Run { cpu: Duration::from_millis(millis), memory, ..right() };
        assert_eq!(trial(2, move |_, _| Attempt::Ran(run.clone())).2, expected);
    }
}

#[test]
fn a_time_limit_counts_when_it_is_met_twice() {
    let slow = || Attempt::Ran(Run { end: End::CpuTime, ..right() });
    let (_, verdicts, log) = trial(1, move |_, _| slow());
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::TimeLimit], "ws"));
    let (_, verdicts, log) = trial(1, move |_, nth| if nth == 2 { slow() } else { right_if(true) });
    assert_eq!((verdicts, log.as_str()), (vec![Verdict::Ok], "wss"));
}

#[test]
fn a_warm_failure_stands_if_any_of_several_spawns_repeats_it() {
    let (program, verdicts, log) = trial(1, |warm, nth| right_if(!warm && nth != 6));
    assert_eq!((verdicts, log.as_str(), program.warnings(true).len()), (vec![Verdict::WrongAnswer], "wsssss", 0));
}
