//! `--mutate`, which `export` and `audit` share.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::progress_bar::StatusLine;
use super::solver_flags::RunFlags;
use super::terminal::print;
use crate::check::Checker;
use crate::judge::mutation::{Mutants, Mutated};
use crate::report::check::for_person;

#[derive(clap::Args)]
pub(super) struct MutateFlag {
    /// Put small bugs into this right C, C++, Python or Java program, and see that the tests catch them; repeatable
    #[arg(long, value_name = "PROGRAM")]
    mutate: Vec<PathBuf>,
}

impl MutateFlag {
    pub(super) fn mutants(&self, running: &RunFlags, checker: &Checker) -> Result<Vec<Mutants>> {
        if !self.mutate.is_empty() {
            running.ensure_confined_or_waived("mutants")?;
        }
        let mutated = Mutants::of_each(
            &self.mutate,
            &running.build_options()?,
            checker,
            &StatusLine::new(),
        )?;
        match mutated {
            Mutated::Ready(mutants) => Ok(mutants),
            Mutated::Refused(result) => {
                print(for_person(&result))?;
                bail!(
                    "--mutate needs a right program, and {} is not one",
                    result.name
                )
            }
        }
    }
}
