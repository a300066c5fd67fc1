//! `run.json`: all that is needed to go on with a run, or to write its reports again.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::campaign::{Tally, clock_cost};
use crate::files::{self, cannot};

pub(super) const FILE: &str = "run.json";
/// Raise it with any change that an older release would misread, and keep reading the older formats.
const FORMAT: u64 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub(super) format: u64,
    pub(crate) version: String,
    pub(crate) seed: u64,
    pub(crate) options: Settings,
    pub(crate) progress: Checkpoint,
    /// What reading the clock adds to each timing of a built-in solver.
    pub(crate) clock_ns: u64,
    /// Why each program that is missing from the tally could not be run at all.
    #[serde(default)]
    pub(crate) not_run: Vec<String>,
    #[serde(with = "super::saved_tally")]
    pub(crate) tally: Tally,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// The first this many cases of the shard are counted, and no others. Those that a filter refused are among them.
    pub(crate) cases: u64,
    pub(crate) finished: bool,
    pub(crate) elapsed_ms: u64,
    /// How much of each growing CSV belongs to the counted cases. A resume drops the rest.
    pub(super) disagreements_bytes: u64,
    pub(super) cases_bytes: u64,
}

/// What the command line leaves to pipefuzz, and a resumed run therefore takes from the saved one.
#[derive(Clone, Copy)]
pub(crate) struct LeftOpen {
    pub(crate) seed: bool,
    pub(crate) length: bool,
}

impl State {
    pub(crate) fn new(seed: u64, options: Settings, tally: Tally) -> State {
        let version = env!("CARGO_PKG_VERSION").into();
        let progress = Checkpoint::default();
        State {
            format: FORMAT,
            version,
            seed,
            options,
            progress,
            clock_ns: clock_cost(),
            not_run: Vec::new(),
            tally,
        }
    }

    /// How many programs the machine or the set-up kept from some or all of their cases.
    pub(crate) fn unfinished_programs(&self) -> usize {
        self.not_run.len() + self.tally.left_out()
    }

    pub(super) fn follow(&mut self, saved: &State, left_open: LeftOpen) {
        if left_open.seed {
            self.seed = saved.seed;
        }
        // A run of format 1 had a number of cases where none was given.
        if left_open.length && saved.format == 1 && saved.options.time.is_none() {
            self.options.cases = saved.options.cases;
            self.options.time = None;
        }
        // The run itself may have added to the folder of regressions since.
        self.options
            .regressions
            .clone_from(&saved.options.regressions);
    }

    pub(crate) fn is_saved_in(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub(crate) fn load(folder: &Path) -> Result<State> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        let path = folder.join(FILE);
        let bytes = fs::read(&path).with_context(|| cannot("read", &path))?;
        let damaged = || format!("{} is damaged", path.display());
        let Versioned { format } = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(
            format <= FORMAT,
            "{} has run format {format}, and this pipefuzz reads up to format {FORMAT}; use a newer pipefuzz",
            path.display()
        );
        let state: State = serde_json::from_slice(&bytes).with_context(damaged)?;
        let listed = state.options.solvers.iter().map(|input| &input.name);
        let is_consistent = listed.eq(state.tally.solvers.iter().map(|stats| &stats.name));
        ensure!(
            is_consistent,
            "{}: its options and its tally name different solvers",
            damaged()
        );
        Ok(state)
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        files::replace(folder, FILE, serde_json::to_string_pretty(self)? + "\n")
    }

    /// Each way in which `other` is another campaign or another shard, in words.
    pub(super) fn differences(&self, other: &State) -> Vec<String> {
        // Where no puzzle is random, a run keeps the seed that it started with.
        let is_random = self.options.corpus.is_none() && !self.options.exhaustive;
        let seed = (is_random && self.seed != other.seed)
            .then(|| format!("--seed was {}, and is now {}", self.seed, other.seed));
        seed.into_iter()
            .chain(self.options.differences(&other.options))
            .collect()
    }
}
