//! What the benchmarks and the comparison of warm and cold need. It is no part of the API: any release may change it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::progress::Silent;
use pipefuzz_generator::{Profile, Puzzle};
use pipefuzz_runner::compile::{BuildOptions, Confinement, USUAL_CACHE_SIZE};
use pipefuzz_runner::exec::Limits;
use pipefuzz_runner::program::RunMode;

use crate::check::Checker;
use crate::judge::mutation::{Mutant, Mutants, Mutated};
use crate::puzzles::Bounds;

/// The mutants of a program, as `--mutate` makes them.
pub struct MutantSet(Mutants);

impl MutantSet {
    /// Fails unless the program is right on the profile. The calling binary must be able to serve as a supervisor.
    pub fn of(path: &Path, profile: Profile) -> Result<MutantSet> {
        let options = BuildOptions {
            standards: None,
            tools: Default::default(),
            cache: None,
            cache_size: USUAL_CACHE_SIZE,
            leases: Default::default(),
            limits: Limits {
                time: Duration::from_secs(1),
                memory: 128 << 20,
            },
            cold: false,
            batch: false,
            exact_limits: false,
            sanitize: false,
            confinement: Confinement::Submissions,
        };
        match Mutants::of(
            path,
            &options,
            &Checker::new(1, Bounds::of(profile), Duration::from_secs(1)),
            &Silent,
        )? {
            Mutated::Ready(mutants) => Ok(MutantSet(mutants)),
            Mutated::Refused(_) => bail!("{} is wrong on {profile}", path.display()),
        }
    }

    /// The line and the change of each mutant.
    pub fn descriptions(&self) -> Vec<String> {
        let mut descriptions = Vec::new();
        for Mutant { change, .. } in &self.0.all {
            descriptions.push(change.in_file(&self.0.name));
        }
        descriptions
    }

    /// The verdict of one mutant in its host, with nothing spawned to confirm it.
    pub fn run_warm(&self, number: usize, puzzle: &Puzzle) -> Result<Verdict> {
        Ok(self.0.all[number]
            .program
            .run_in(RunMode::Unconfirmed, puzzle)?
            .verdict)
    }

    /// The verdict of one mutant in a new process.
    pub fn spawn(&self, number: usize, puzzle: &Puzzle) -> Result<Verdict> {
        Ok(self.0.all[number].program.spawn(puzzle)?.verdict)
    }

    /// Ends the processes that are kept ready for one mutant.
    pub fn stop(&self, number: usize) {
        self.0.all[number].program.stop_processes();
    }
}
