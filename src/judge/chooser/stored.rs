//! Which built-in mutants are wrong within the task's own bounds. `ranking.rs` makes the files.
//!
//! A file has a digit for each mutant, in order. It is 1 if the mutant is wrong as it stands, 2 if it is wrong when it
//! indexes as in Python, and 3 if both.

use pipefuzz_generator::Profile;
use pipefuzz_mutants::Mutant;

pub(super) const WRONG: [&str; 3] = [
    include_str!("wrong/strict.txt"),
    include_str!("wrong/statement.txt"),
    include_str!("wrong/loose.txt"),
];

pub(super) fn wrong_mutants(profile: Profile) -> Vec<Mutant> {
    marked_in(WRONG[profile as usize])
}

pub(super) fn marked_in(text: &str) -> Vec<Mutant> {
    let digits = text.chars().filter_map(|symbol| symbol.to_digit(4));
    let mut wrong = Vec::new();
    for (mutant, digit) in Mutant::all().zip(digits) {
        if digit & 1 != 0 {
            wrong.push(mutant);
        }
        if digit & 2 != 0 {
            wrong.push(mutant.indexing_as_in_python());
        }
    }
    wrong
}
