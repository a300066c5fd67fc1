//! `pipefuzz solve`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Exit;
use super::terminal::print;
use crate::files;
use crate::files::test_data::{self, TestFile};
use crate::solvers::{self, Builtin, run_solver};

/// Print the answer to a puzzle as a judge expects it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz solve puzzle.in
  pipefuzz generate --seed 1 | pipefuzz solve --solver brute-force")]
pub(super) struct Solve {
    /// The puzzle, a .jsonl file of them, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The strategy. `pipefuzz solvers` lists them
    #[arg(long, value_name = "NAME", default_value = "trace-simulate", value_parser = solvers::named)]
    solver: Builtin,
}

impl Solve {
    pub(super) fn run(self) -> Result<Exit> {
        test_data::read_file(&self.file, |test| self.solve(&test))?;
        Ok(Exit::Clean)
    }

    fn solve(&self, test: &TestFile) -> Result<()> {
        let input = &test.name;
        let puzzle = files::parse_puzzle(&test.input, input)?;
        let solver = self.solver.name;
        match run_solver(&self.solver, &puzzle).evidence {
            None => print(puzzle.answer())?,
            Some(evidence) if !evidence.got.is_empty() => print(evidence.got)?,
            Some(evidence) if evidence.ending.is_empty() => {
                bail!("{solver} found no answer to {input}")
            }
            Some(evidence) => bail!("on {input}, {solver} {}", evidence.ending),
        }
        Ok(())
    }
}
