//! Sentences that the terminal and the page share.

use std::time::Duration;

use pipefuzz_common::outcome::{Mode, Verdict};
use pipefuzz_common::units;
use pipefuzz_generator::{Profile, Puzzle, Trait};

use crate::campaign::run_folder::{MOST_CELLS_LISTED, Shard, State};
use crate::campaign::{SIZE_CLASSES, SolverStats};

pub(super) const WRONG_ON_STRICT: &str =
    "Any judge may give such a puzzle, so the program is wrong under every reading of the task.";

pub(super) const ALSO_ON_STRICT: &str = "Any judge may give one of these puzzles, so the program is wrong under every reading of the task.";

pub(super) const THE_SMALLEST: &str = "This is the smallest that was found:";

/// What it means for a student that a program fails only outside `strict`.
pub(super) fn passes_strict(puzzle: &Puzzle) -> &'static str {
    if puzzle.profile() == Profile::Loose {
        "The task promises that no input is like this, so this matters only on a judge that breaks the promise."
    } else {
        "The task allows such a puzzle, so the program should be fixed, although a judge whose tests have none like it would accept it."
    }
}

pub(super) fn meaning(member: Trait) -> &'static str {
    match member {
        Trait::CitiesTouch => "M is right beside Z, with no pipe between them.",
        Trait::GapBesideCity => {
            "The gap is beside a city, but the missing block does not connect to that city."
        }
        Trait::GapFeedsCity => {
            "The missing block connects to a city, so the input shows that city with no pipe."
        }
        _ => "A block lies beside a city without connecting to it.",
    }
}

pub(super) fn board(puzzle: &Puzzle) -> String {
    format!("{}x{}", puzzle.grid().rows(), puzzle.grid().cols())
}

/// The size, the route and the profile.
pub(super) fn measures(puzzle: &Puzzle) -> String {
    let steps = units::counted(puzzle.steps() as u64, "step");
    format!("{}, {steps}, {}", board(puzzle), puzzle.profile())
}

/// What a run was, and how far it came.
pub(super) fn run_headline(state: &State) -> String {
    let options = &state.options;
    let cases = units::counted(state.tally.cases, "case");
    let sizes = format!(
        "{} rows, {} columns, {}",
        options.rows, options.cols, options.profile
    );
    let mut source = match (&options.corpus, &options.shape) {
        (Some(corpus), _) => format!("from {}", corpus.name),
        _ if options.exhaustive => format!("exhaustive, {sizes}"),
        (None, Some(shape)) => format!("seed {}, {sizes}, {shape}", state.seed),
        (None, None) => format!("seed {}, {sizes}", state.seed),
    };
    for (name, value) in [
        ("steps", &options.steps),
        ("crossings", &options.crossings),
        ("answer", &options.answer),
    ] {
        if let Some(value) = value {
            source += &format!(", {name} {value}");
        }
    }
    if !options.regressions.is_empty() {
        source += &format!(
            ", after {}",
            units::counted(options.regressions.len() as u64, "regression")
        );
    }
    let shard = if options.shard == Shard::WHOLE {
        String::new()
    } else {
        format!(", shard {}", options.shard)
    };
    let time = units::duration(Duration::from_millis(state.progress.elapsed_ms.max(1)));
    format!(
        "{cases} in {time} ({source}{shard}){}",
        if state.progress.finished {
            ""
        } else {
            ", unfinished"
        }
    )
}

pub(super) fn run_conclusion(state: &State) -> String {
    let solvers = &state.tally.solvers;
    match solvers.iter().filter(|stats| stats.has_failed()).count() {
        0 if state.unfinished_programs() > 0 => {
            format!(
                "{} could not be run to the end",
                units::counted(state.unfinished_programs() as u64, "program")
            )
        }
        0 if state.tally.cases == 0 => "Nothing was tested".into(),
        0 if !state.progress.finished => "Stopped early, so nothing is settled".into(),
        0 => "No disagreement".into(),
        wrong => format!(
            "{wrong} of {} failed",
            units::counted(solvers.len() as u64, "solver")
        ),
    }
}

/// Only a run that tested something, to its end, and found nothing may look like a pass.
pub(super) fn is_pass(state: &State) -> bool {
    state.tally.cases > 0
        && state.progress.finished
        && !state.tally.has_findings()
        && state.unfinished_programs() == 0
}

/// How to get a case back, if rows of `disagreements.csv` may lack their puzzle.
pub(super) fn unlisted_puzzles(state: &State) -> Option<String> {
    let has_large = SIZE_CLASSES
        .iter()
        .zip(state.tally.sizes)
        .any(|(&most, count)| most > MOST_CELLS_LISTED && count > 0);
    let way_back = state.options.generate_command(state.seed).map_or_else(
        || "Its case is its place among the tests, from 0.".into(),
        |command| format!("This prints one: {command}"),
    );
    let cells = units::count(MOST_CELLS_LISTED as u64);
    (has_large && state.tally.failures() > 0 && !state.options.all_puzzles).then(|| {
        format!("Without --all-puzzles, disagreements.csv leaves out a puzzle of over {cells} cells. {way_back}")
    })
}

/// How a solver was run. It is empty for a program whose run does not say.
pub(super) fn mode(state: &State, solver: usize) -> &'static str {
    if state.options.solvers[solver].fingerprint.is_none() {
        return Mode::BuiltIn.name();
    }
    state.tally.solvers[solver].mode.map_or("", Mode::name)
}

/// A time of a solver's, unless the cases that took longest were never timed.
pub(super) fn time_of(stats: &SolverStats, nanos: u64) -> String {
    if stats.count(Verdict::TimeLimit) > 0 {
        "timed out".into()
    } else if stats.overall_timing().cases() == 0 {
        String::new()
    } else {
        units::nanos(nanos)
    }
}

/// What the times of a run include, and so what they cannot tell.
pub(super) fn timing_note(state: &State) -> String {
    let solvers = &state.options.solvers;
    if solvers.iter().any(|input| input.fingerprint.is_some()) {
        return "These times include starting up, which depends on the mode and the language. To see which solver is faster, use `pipefuzz bench`.".into();
    }
    format!(
        "A built-in solver's times include {} ns for reading the clock. To compare solvers, use `pipefuzz bench`.",
        state.clock_ns
    )
}

/// `ok`, and each other verdict that someone got.
pub(super) fn verdicts_seen(state: &State) -> Vec<Verdict> {
    let is_seen = |verdict: Verdict| {
        state
            .tally
            .solvers
            .iter()
            .any(|stats| stats.count(verdict) > 0)
    };
    Verdict::ALL
        .into_iter()
        .filter(|&verdict| verdict == Verdict::Ok || is_seen(verdict))
        .collect()
}

pub(super) fn notes(stats: &SolverStats) -> impl Iterator<Item = String> {
    let limits = stats.count(Verdict::TimeLimit);
    let cases = units::counted(stats.cases(), "case");
    let stopped = (stats.is_retired && !stats.is_left_out())
        .then(|| format!("Stopped running it after {limits} time limits in {cases}."));
    stopped.into_iter().chain(stats.all_notes())
}
