//! What the benchmarks and the comparison of warm and cold need. It is no part of the API: any release may change it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::progress::Silent;
use pipefuzz_engine::campaign::Contestant;
use pipefuzz_engine::check::Checker;
use pipefuzz_generator::{Profile, Puzzle};
use pipefuzz_runner::compile::{BuildOptions, Confinement, USUAL_CACHE_SIZE};
use pipefuzz_runner::exec::Limits;
use pipefuzz_selection::Bounds;

use crate::mutation::{Mutants, Mutated};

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
            limits: Limits { time: Duration::from_secs(1), memory: 128 << 20 },
            cold: false,
            exact_limits: false,
            sanitize: false,
            confinement: Confinement::Submissions,
        };
        match Mutants::of(path, &options, &Checker::new(1, Bounds::of(profile), Duration::from_secs(1)), &Silent)? {
            Mutated::Ready(mutants) => Ok(MutantSet(mutants)),
            Mutated::Refused(_) => bail!("{} is wrong on {profile}", path.display()),
        }
    }

    /// The line and the change of each mutant.
    pub fn descriptions(&self) -> Vec<String> {
        self.0.all.iter().map(|mutant| crate::report::mutants::change(&self.0.name, &mutant.change)).collect()
    }

    /// One mutant, ready to run. Stop its processes when you are done with it.
    pub fn mutant(&self, number: usize) -> &Contestant {
        &self.0.all[number].program
    }

    /// Gives `work` a function that says whether one mutant fails a puzzle, and then ends that mutant's processes.
    pub fn with_mutant<T>(&self, number: usize, work: impl FnOnce(&dyn Fn(&Puzzle) -> Result<bool>) -> T) -> T {
        let program = self.mutant(number);
        let mode = pipefuzz_runner::program::RunMode::Unconfirmed;
        let result = work(&|puzzle| Ok(program.run_in(mode, puzzle)?.verdict != Verdict::Ok));
        program.stop_processes();
        result
    }
}
