//! All that a format is given: the task, its tests in their groups, and how its solutions fared.

use std::borrow::Cow;
use std::time::Duration;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Profile, Puzzle};

use crate::files::test_stem;
use crate::judge::task::Task;
use crate::judge::{Outline, TestSet};
use crate::puzzles::Bounds;

pub(super) const SAMPLES: usize = 2;
/// A larger board is a sample only if there is no other.
const SAMPLE_CELLS: usize = 64;

pub(crate) struct Problem<'a> {
    pub(crate) task: &'a Task,
    pub(crate) set: TestSet,
    /// The positions of the samples in the set.
    pub(super) samples: Vec<usize>,
    /// The subtasks, or with none, the other tests by their own profile.
    pub(crate) groups: Vec<Group>,
    /// One for each of the task's solutions.
    pub(crate) trials: Vec<Trial>,
    /// The same solutions, as the judge is to get them.
    pub(crate) sources: Vec<SourceFile>,
    /// Its tests are numbered on from this many.
    pub(crate) earlier_tests: u64,
}

pub(crate) struct Group {
    pub(crate) name: String,
    /// It is part of the name of its folder.
    pub(super) number: usize,
    /// Groups that are no subtasks share 100 points.
    pub(crate) points: u32,
    pub(crate) bounds: Bounds,
    pub(crate) tests: Vec<usize>,
    /// The positions of the earlier groups whose tests it needs too.
    pub(crate) includes: Vec<usize>,
}

/// How one solution fared.
pub(crate) struct Trial {
    pub(crate) name: String,
    pub(crate) compile_error: Option<String>,
    pub(crate) groups: Vec<GroupResult>,
}

#[derive(Clone, Copy)]
pub(crate) struct GroupResult {
    pub(crate) verdict: Verdict,
    /// The position of the test that it failed. As on a judge, a group ends there.
    pub(crate) failed_test: Option<usize>,
    pub(crate) slowest: Duration,
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

impl<'a> Problem<'a> {
    /// For a task with no subtasks. The samples are the smallest strict boards that are more than a line.
    pub(crate) fn by_profile(task: &'a Task, set: TestSet) -> Problem<'a> {
        let outline = |index: usize| set.tests[index].outline;
        let mut samples: Vec<usize> = (0..set.tests.len()).collect();
        samples.sort_by_key(|&index| {
            let Outline {
                rows,
                cols,
                profile,
                ..
            } = outline(index);
            (rows * cols > SAMPLE_CELLS, profile, rows.min(cols) == 1)
        });
        samples.truncate(SAMPLES.min(set.tests.len() / 2));
        samples.sort();
        // The setter's own come first in the set.
        let samples = task
            .samples
            .as_ref()
            .map_or(samples, |own| (0..own.len()).collect());
        let mut groups = Vec::new();
        let mut before = 0;
        let secret = set.tests.len() - samples.len();
        for &profile in Profile::ALL {
            let tests: Vec<usize> = (0..set.tests.len())
                .filter(|index| !samples.contains(index) && outline(*index).profile == profile)
                .collect();
            if !tests.is_empty() {
                let points = ((100 * (before + tests.len())).div_ceil(secret)
                    - (100 * before).div_ceil(secret)) as u32;
                before += tests.len();
                groups.push(Group {
                    name: profile.name().into(),
                    number: profile as usize + 1,
                    points,
                    bounds: Bounds::of(profile),
                    tests,
                    includes: Vec::new(),
                });
            }
        }
        Problem {
            task,
            set,
            samples,
            groups,
            trials: Vec::new(),
            sources: Vec::new(),
            earlier_tests: 0,
        }
    }

    pub(super) fn has_subtasks(&self) -> bool {
        !self.task.subtasks.is_empty()
    }

    /// The groups, unless they only sort the tests by profile.
    pub(super) fn subtasks(&self) -> &[Group] {
        if self.has_subtasks() {
            &self.groups
        } else {
            &[]
        }
    }

    pub(super) fn puzzle(&self, index: usize) -> Cow<'_, Puzzle> {
        self.set.tests[index].puzzle()
    }

    /// The number of a test, padded so that the numbers sort as text.
    pub(crate) fn stem(&self, index: usize) -> String {
        test_stem(
            self.earlier_tests + index as u64,
            self.earlier_tests + self.set.tests.len() as u64,
        )
    }

    /// `None` for a sample.
    pub(super) fn group_of(&self, index: usize) -> Option<&Group> {
        self.groups
            .iter()
            .find(|group| group.tests.contains(&index))
    }

    /// The tests that a group takes from those that it includes.
    pub(super) fn included(&self, group: &Group) -> Vec<usize> {
        group
            .includes
            .iter()
            .flat_map(|&at| self.groups[at].tests.clone())
            .collect()
    }

    /// The samples, and then each group's tests.
    pub(super) fn in_group_order(&self) -> impl Iterator<Item = usize> {
        self.samples
            .iter()
            .chain(self.groups.iter().flat_map(|group| &group.tests))
            .copied()
    }
}
