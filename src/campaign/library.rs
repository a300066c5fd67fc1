//! A campaign as a Rust program sees it.

use std::fmt;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Generator, Options, Puzzle};

use crate::campaign::{Cases, Contestant, Job, Patience, Tally, shrink_each_kind};
use crate::solvers::Solver;

/// Runs random puzzles through your solvers on rayon's current thread pool. It writes no file.
pub struct Campaign {
    options: Options,
    cases: u64,
    contestants: Vec<Contestant>,
}

/// The smallest puzzle found that a solver fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The solver's name.
    pub solver: String,
    /// How many of the campaign's cases it failed.
    pub failures: u64,
    /// The puzzle, shrunk.
    pub puzzle: Puzzle,
    /// How it fails that puzzle.
    pub verdict: Verdict,
    /// Its answer to that puzzle, or nothing if it gave none.
    pub got: String,
}

/// A campaign could not be run.
#[derive(Debug)]
pub struct CampaignError(anyhow::Error);

impl fmt::Display for CampaignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for CampaignError {}

impl Campaign {
    /// A campaign of the first `cases` puzzles that the options give.
    pub fn new(options: Options, cases: u64) -> Campaign {
        Campaign {
            options,
            cases,
            contestants: Vec::new(),
        }
    }

    /// Adds a solver.
    #[must_use]
    pub fn solver(mut self, solver: impl Solver + 'static) -> Campaign {
        self.contestants.push(Contestant::from_solver(solver));
        self
    }

    /// One counterexample for each solver that failed, in the order added. Fails if the options admit no puzzle.
    pub fn run(&self) -> Result<Vec<Counterexample>, CampaignError> {
        self.counterexamples().map_err(CampaignError)
    }

    fn counterexamples(&self) -> anyhow::Result<Vec<Counterexample>> {
        let cases = &Cases::Random(Generator::new(self.options.clone())?);
        let contestants = &self.contestants;
        let mut tally = Tally::new(contestants);
        Job {
            slots: 0..self.cases,
            ..Job::new(cases, contestants)
        }
        .run(|batch| tally.record(batch, Patience::default(), |_, _, _| Ok(())))?;
        let mut found = Vec::new();
        for (stats, contestant) in tally.solvers.iter_mut().zip(contestants) {
            shrink_each_kind(stats, contestant)?;
            found.extend(stats.smallest().map(|kept| Counterexample {
                solver: stats.name.clone(),
                failures: stats.failures(),
                puzzle: kept.failure.puzzle.clone(),
                verdict: kept.failure.verdict,
                got: kept.failure.evidence.got.clone(),
            }));
        }
        Ok(found)
    }
}
