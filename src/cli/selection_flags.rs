//! The flags that `export` and `audit` share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::progress_bar::StatusLine;
use super::solver_flags::RunFlags;
use super::terminal::{print, remark};
use crate::check::Checker;
use crate::mutation::{Mutants, Mutated};
use crate::report::check::for_person;
use crate::selection::Selection;

#[derive(clap::Args)]
pub(super) struct SelectionFlags {
    /// How tests are chosen and graded. 2 is stronger, and 1 stays the default so that old commands give the same tests
    #[arg(long, value_name = "N", value_parser = selection())]
    selection: Option<Selection>,
    /// Hold the tests against mutants of this right C, C++, Python or Java program; repeatable
    #[arg(long, value_name = "PROGRAM")]
    mutate: Vec<PathBuf>,
}

fn selection() -> impl TypedValueParser<Value = Selection> {
    PossibleValuesParser::new(["1", "2"]).map(|number| if number == "1" { Selection::One } else { Selection::Two })
}

impl SelectionFlags {
    pub(super) fn selection(&self) -> Selection {
        self.selection.unwrap_or(Selection::One)
    }

    /// Names the stronger selection, unless the user chose one.
    pub(super) fn suggest_newer(&self) {
        if self.selection.is_none() {
            remark("This is selection 1. `--selection 2` goes by mutants, and catches more mistakes.");
        }
    }

    pub(super) fn mutants(&self, running: &RunFlags, checker: &Checker) -> Result<Vec<Mutants>> {
        let mutated = Mutants::of_each(&self.mutate, &running.build_options(), checker, &StatusLine::new())?;
        match mutated {
            Mutated::Ready(mutants) => Ok(mutants),
            Mutated::Refused(result) => {
                print(for_person(&result))?;
                bail!("--mutate needs a right program, and {} is not one", result.name)
            }
        }
    }
}
