//! The flags that `export` and `audit` share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pipefuzz_engine::check::Checker;
use pipefuzz_selection::Selection;

use super::progress_bar::StatusLine;
use super::solver_flags::RunFlags;
use super::terminal::{print, remark};
use crate::mutation::{Mutants, Mutated};
use crate::report::check::for_person;
use crate::task::Task;

#[derive(clap::Args)]
pub(super) struct SelectionFlags {
    /// How tests are chosen and graded. 2 catches more bugs; 1 is the default, so that old commands give the same tests
    #[arg(long, value_name = "N", value_parser = selection())]
    selection: Option<Selection>,
    /// Put small bugs into this right C, C++, Python or Java program, and see that the tests catch them; repeatable
    #[arg(long, value_name = "PROGRAM")]
    mutate: Vec<PathBuf>,
}

fn selection() -> impl TypedValueParser<Value = Selection> {
    PossibleValuesParser::new(["1", "2"]).map(|number| if number == "1" { Selection::One } else { Selection::Two })
}

/// Selection 1 was released first, so it stays the default. Whoever gets it that way is told of the stronger one.
pub(super) fn selection_of(task: &Task) -> Selection {
    task.selection.unwrap_or_else(|| {
        remark("Add `--selection 2` for tests that catch more of the bugs seen in real programs.");
        Selection::One
    })
}

impl SelectionFlags {
    pub(super) fn mutants(&self, running: &RunFlags, checker: &Checker) -> Result<Vec<Mutants>> {
        let mutated = Mutants::of_each(&self.mutate, &running.build_options()?, checker, &StatusLine::new())?;
        match mutated {
            Mutated::Ready(mutants) => Ok(mutants),
            Mutated::Refused(result) => {
                print(for_person(&result))?;
                bail!("--mutate needs a right program, and {} is not one", result.name)
            }
        }
    }
}
