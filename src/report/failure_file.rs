//! The names of the files under `failures/`.

use crate::campaign::Failure;
use crate::run_folder::State;

pub(super) const FAILURES: &str = "failures";
const NAME_CHARACTERS_KEPT: usize = 40;

/// The path of a failure's input within the run folder.
pub(super) fn failure_file(state: &State, solver: usize, failure: &Failure) -> String {
    let solvers = &state.tally.solvers;
    let stem = file_stem(&solvers[solver].name);
    let namesakes = solvers[..solver].iter().filter(|other| file_stem(&other.name).eq_ignore_ascii_case(&stem)).count();
    let stem = if namesakes == 0 { stem } else { format!("{stem}+{namesakes}") };
    let traits: String = failure.puzzle.traits().iter().map(|member| format!(".{}", member.name())).collect();
    format!("{FAILURES}/{stem}.{}{traits}.in", failure.verdict)
}

/// The end of a solver's name, in characters that need no care in a path.
fn file_stem(mut name: &str) -> String {
    while let Some((_, rest)) = name.split_once('/').filter(|_| name.chars().count() > NAME_CHARACTERS_KEPT) {
        name = rest;
    }
    let safe = name.chars().map(|symbol| if symbol.is_alphanumeric() || ".-".contains(symbol) { symbol } else { '_' });
    let kept: String = safe.skip(name.chars().count().saturating_sub(NAME_CHARACTERS_KEPT)).collect();
    Some(kept.trim_start_matches(['.', '-', '_'])).filter(|stem| !stem.is_empty()).unwrap_or("program").into()
}
