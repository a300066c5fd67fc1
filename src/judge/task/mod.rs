//! A setter's description of a task: its bounds, limits, subtasks, statements and solutions.

mod file;
mod own_tests;
mod rights;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use pipefuzz_generator::{Profile, Puzzle};
use pipefuzz_runner::exec::Limits;
pub(crate) use rights::{License, Rights};

use crate::puzzles::Bounds;

/// What `check`, `export` and `audit` use unless told otherwise. It is part of what their results mean.
pub(crate) const FIXED_SEED: u64 = 2931;

pub(crate) struct Task {
    /// The short name, which judges use in paths.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) profile: Profile,
    pub(crate) limits: Limits,
    pub(crate) rights: Rights,
    /// The setter's own, by language.
    pub(crate) statements: BTreeMap<String, PathBuf>,
    pub(crate) subtasks: Vec<Subtask>,
    pub(crate) solutions: Vec<Solution>,
    /// The setter's own, in place of those that we would choose.
    pub(crate) samples: Option<Vec<OwnTest>>,
    /// The folder of its file.
    pub(crate) folder: Option<PathBuf>,
    /// What its file does that the user should know of.
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct OwnTest {
    pub(crate) puzzle: Puzzle,
    /// Its file, as the task file leads to it.
    pub(crate) name: String,
    /// The line of the task file that names it.
    place: String,
}

pub(crate) struct Subtask {
    pub(crate) name: String,
    pub(crate) points: u32,
    pub(crate) tests: usize,
    pub(crate) bounds: Bounds,
    /// The longer side of each generated test is at least this.
    pub(crate) min_side: usize,
    /// The positions of the earlier subtasks whose tests it needs too, also through others, in order.
    pub(crate) includes: Vec<usize>,
    pub(crate) own_tests: Vec<OwnTest>,
    /// Its file and line, for errors.
    pub(crate) place: String,
}

pub(crate) struct Solution {
    pub(crate) path: PathBuf,
    pub(crate) expect: Expect,
    /// The subtasks that a wrong or slow one passes, and no others. With none given, it need only fail one.
    pub(crate) passes: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Expect {
    Accepted,
    Wrong,
    Slow,
}

impl Default for Task {
    /// The original task.
    fn default() -> Task {
        Task {
            name: "cijevi".into(),
            title: "Cijevi".into(),
            seed: FIXED_SEED,
            profile: Profile::default(),
            limits: Limits {
                time: Duration::from_secs(1),
                memory: 128 << 20,
            },
            rights: Rights::default(),
            statements: BTreeMap::new(),
            subtasks: Vec::new(),
            solutions: Vec::new(),
            samples: None,
            folder: None,
            warnings: Vec::new(),
        }
    }
}

impl Task {
    /// What every test keeps to.
    pub(crate) fn bounds(&self) -> Bounds {
        let bounds = self.subtasks.iter().map(|subtask| Bounds {
            profile: self.profile,
            ..subtask.bounds
        });
        let wider = |one: Bounds, other: Bounds| Bounds {
            max_side: one.max_side.max(other.max_side),
            crossings: one.crossings || other.crossings,
            ..one
        };
        bounds.reduce(wider).unwrap_or(Bounds::of(self.profile))
    }

    /// Subtasks that had the task's profile follow it, and none is left wider.
    pub(crate) fn set_profile(&mut self, profile: Profile) {
        for Subtask { bounds, .. } in &mut self.subtasks {
            bounds.profile = if bounds.profile == self.profile {
                profile
            } else {
                bounds.profile.min(profile)
            };
        }
        self.profile = profile;
    }
}
