use std::time::{Duration, Instant};

use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Generator, Options, Profile};
use pipefuzz_selection::Bounds;
use pipefuzz_selection::solvers::{run_solver, wrong_on};

use super::*;
use crate::campaign::Contestant;
use crate::check::sample::Sample;

/// Reads a condition back from its words alone, as a person would.
fn reading(words: &str) -> Box<dyn Fn(&View) -> bool> {
    for property in properties() {
        if property.words == words || property.opposite.as_deref() == Some(words) {
            let wanted = property.words == words;
            return Box::new(move |view| (property.holds)(view) == wanted);
        }
    }
    for measure in MEASURES {
        let (start, end) = measure.words.split_once("{}").unwrap();
        if let Some(least) = words.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)?.parse::<usize>().ok()) {
            return Box::new(move |view| (measure.of)(view) >= least);
        }
    }
    let (is_and, (first, second)) =
        words.rsplit_once(", or ").map_or_else(|| (true, words.rsplit_once(", and ").unwrap()), |parts| (false, parts));
    let (first, second) = (reading(first), reading(second));
    Box::new(move |view| if is_and { first(view) && second(view) } else { first(view) || second(view) })
}

#[test]
fn most_faulty_solvers_get_a_condition_that_holds_on_other_puzzles() {
    let mut explained = 0;
    for solver in wrong_on(Profile::Loose) {
        let profile = solver.wrong_from.unwrap().max(Profile::Statement);
        let sample = Sample::draw(
            &Contestant::from_solver(solver),
            2931,
            Bounds::of(profile),
            Instant::now() + Duration::from_secs(600),
        )
        .unwrap();
        let Some(Condition { words, .. }) = learn(&sample.cases) else { continue };
        let (meets, mut fresh) = (reading(&words), Generator::new(Options::new(77).profile(profile)).unwrap());
        let (mut meeting, mut failing, mut both) = (0, 0, 0);
        for puzzle in (0..40_000).map(|case| fresh.case(case).clone()) {
            let (meets, fails) = (meets(&View::new(&puzzle)), run_solver(&solver, &puzzle).verdict != Verdict::Ok);
            (meeting, failing, both) =
                (meeting + u32::from(meets), failing + u32::from(fails), both + u32::from(meets && fails));
        }
        let is_right = both > 0 && 100 * both >= 95 * meeting.max(failing);
        assert!(is_right, "{}: {words}: {both} of {meeting} meeting and {failing} failing", solver.name);
        explained += 1;
    }
    assert!(explained >= 15, "{explained}");
}

#[test]
fn failures_that_follow_no_property_get_no_condition() {
    let mut cases = Generator::new(Options::new(1)).unwrap();
    for one_in in [3, 7, 51] {
        assert!(
            learn(&(0..3000).map(|case| (cases.case(case).clone(), case % one_in == 0)).collect::<Vec<_>>()).is_none()
        );
    }
}
