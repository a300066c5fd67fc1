//! Choosing the tests of each subtask, around those that are required.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::units;
use pipefuzz_generator::{Generator, JUDGE_SIDE, Profile, Puzzle};

use super::problem::{Group, SAMPLES};
use super::{Problem, min_side};
use crate::judge::task::{OwnTest, Subtask, Task};
use crate::judge::{Chooser, KindScore, Test, TestSet};
use crate::puzzles;
use crate::puzzles::{Bounds, Effort};

/// Samples are drawn on boards of these rows and columns, where the bounds have room.
const SAMPLE_SIZE: (usize, usize) = (4, 6);
const SAMPLE_DRAWS: u64 = 1000;
/// For all the tests of a task. Judges take far less.
const MOST_TESTS: usize = 10_000;
const MOST_BYTES: u64 = 4 << 30;

pub(super) struct Choice<'a> {
    task: &'a Task,
    /// How many tests a task with no subtasks gets.
    count: usize,
    choosers: HashMap<Bounds, Chooser>,
    /// For each subtask, or for the whole task if it has none.
    required: Vec<Vec<Test>>,
}

fn ensure_within_limits(task: &Task) -> Result<()> {
    let mut tests = 0;
    let mut bytes = 0;
    for subtask in &task.subtasks {
        let side = subtask.bounds.max_side;
        let large = if subtask.min_side > JUDGE_SIDE {
            subtask.tests
        } else {
            subtask.tests.div_ceil(2)
        };
        tests += subtask.tests;
        bytes += large as u64 * (side * side) as u64;
        let place = &subtask.place;
        ensure!(
            tests <= MOST_TESTS,
            "{place}: the subtasks up to here have over {MOST_TESTS} tests in all"
        );
        let most = units::bytes(MOST_BYTES);
        ensure!(
            bytes <= MOST_BYTES,
            "{place}: the tests up to here could take over {most}; lower `tests` or `max_side`"
        );
    }
    Ok(())
}

impl<'a> Choice<'a> {
    pub(super) fn new(
        task: &'a Task,
        count: usize,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Choice<'a>> {
        ensure_within_limits(task)?;
        progress.step("Choosing tests");
        let mut choosers = HashMap::new();
        for bounds in task
            .subtasks
            .iter()
            .map(|subtask| subtask.bounds)
            .chain([task.bounds()])
            .map(Bounds::small)
        {
            if let std::collections::hash_map::Entry::Vacant(slot) = choosers.entry(bounds) {
                slot.insert(Chooser::new(task.seed, bounds, effort)?);
            }
        }
        Ok(Choice {
            task,
            count,
            choosers,
            required: vec![Vec::new(); task.subtasks.len().max(1)],
        })
    }

    fn chooser(&self, bounds: Bounds) -> &Chooser {
        &self.choosers[&bounds.small()]
    }

    pub(super) fn grade(&self, tests: &[Test]) -> Vec<KindScore> {
        self.chooser(self.task.bounds()).grade(tests)
    }

    /// Makes a puzzle a test of that subtask, or else of the last that admits it. False if nothing changed.
    pub(super) fn require(
        &mut self,
        puzzle: &Puzzle,
        origin: &str,
        subtask: Option<usize>,
    ) -> bool {
        let last = |is_fit: &dyn Fn(&Subtask) -> bool| {
            self.task
                .subtasks
                .iter()
                .rposition(|it| it.bounds.admits(puzzle) && is_fit(it))
        };
        let admitting =
            last(&|subtask| min_side::reaches(puzzle, subtask.min_side)).or(last(&|_| true));
        let Some(at) = subtask
            .or(admitting)
            .or(self.task.subtasks.is_empty().then_some(0))
        else {
            return false;
        };
        let padded = min_side::padded(
            puzzle,
            self.task
                .subtasks
                .get(at)
                .map_or(1, |subtask| subtask.min_side),
        );
        let Some(puzzle) = padded.first() else {
            return false;
        };
        let before = self.required[at].len();
        Test::add_new(&mut self.required[at], puzzle, origin, self.task.profile);
        self.required[at].len() > before
    }

    pub(super) fn problem(&self) -> Result<Problem<'a>> {
        let Choice { task, count, .. } = *self;
        if task.subtasks.is_empty() {
            let samples = self.own(task.samples.iter().flatten());
            let mut required = self.required[0].clone();
            required.retain(|test| samples.iter().all(|sample| sample.outline != test.outline));
            let given = [samples.clone(), required].concat();
            ensure!(
                samples.len() < count,
                "the task has {} samples; raise --cases",
                samples.len()
            );
            ensure!(
                given.len() <= count,
                "the programs and mutants to kill need {} tests; raise --cases",
                given.len()
            );
            let chosen =
                self.chooser(task.bounds())
                    .choose(&given, count - given.len(), &|_| true)?;
            let found = given.len() + chosen.len();
            ensure!(
                found == count,
                "only {found} tests add anything to the set; lower --cases, or use `generate`"
            );
            let mut set = TestSet::new(task.profile, [&given[samples.len()..], &chosen].concat())?;
            set.tests.splice(..0, samples);
            return Ok(Problem::by_profile(task, set));
        }
        let mut set = TestSet::new(
            task.profile,
            if task.samples.is_some() {
                Vec::new()
            } else {
                self.samples()?
            },
        )?;
        set.tests.extend(self.own(task.samples.iter().flatten()));
        let mut groups = Vec::new();
        let samples = (0..set.tests.len()).collect();
        for (number, (subtask, required)) in (1..).zip(task.subtasks.iter().zip(&self.required)) {
            let tests = self.subtask_tests(subtask, required, &set.tests)?;
            let first = set.tests.len();
            set.tests
                .extend(TestSet::new(subtask.bounds.profile, tests)?.tests);
            let name = subtask.name.clone();
            let tests = (first..set.tests.len()).collect();
            let &Subtask {
                points,
                bounds,
                ref includes,
                ..
            } = subtask;
            groups.push(Group {
                name,
                number,
                points,
                bounds,
                tests,
                includes: includes.clone(),
            });
        }
        Ok(Problem {
            task,
            set,
            samples,
            groups,
            trials: Vec::new(),
            sources: Vec::new(),
            earlier_tests: 0,
        })
    }

    fn own<'b>(&self, tests: impl IntoIterator<Item = &'b OwnTest>) -> Vec<Test> {
        let own = |test: &OwnTest| {
            Test::new(
                test.puzzle.clone(),
                &format!("own test {}", test.name),
                self.task.profile,
            )
        };
        tests.into_iter().map(own).collect()
    }

    /// Judges warn of a test that is there twice, so a puzzle is new only if no other subtask has or needs it.
    fn is_new(&self, puzzle: &Puzzle, earlier: &[Test]) -> bool {
        !Test::any_is(earlier.iter().chain(self.required.iter().flatten()), puzzle)
            && self
                .task
                .subtasks
                .iter()
                .flat_map(|subtask| &subtask.own_tests)
                .all(|test| test.puzzle != *puzzle)
    }

    fn samples(&self) -> Result<Vec<Test>> {
        let bounds = self.task.bounds();
        let rows = SAMPLE_SIZE.0.min(bounds.max_side);
        let cols = SAMPLE_SIZE.1.min(bounds.max_side);
        let options = bounds
            .options(self.task.seed)
            .rows(rows..=rows)
            .cols(cols..=cols);
        let mut generator = Generator::new(options.clone().profile(Profile::Strict))
            .or_else(|_| Generator::new(options))?;
        let mut samples = Vec::new();
        for case in 0..SAMPLE_DRAWS {
            let puzzle = generator.case(case);
            if samples.len() < SAMPLES && bounds.admits(puzzle) && self.is_new(puzzle, &samples) {
                samples.push(Test::new(puzzle.clone(), "sample", bounds.profile));
            }
        }
        Ok(samples)
    }

    /// Half of a large subtask is boards of its largest size. The rest are small, since those catch more mistakes.
    fn subtask_tests(
        &self,
        subtask: &Subtask,
        required: &[Test],
        earlier: &[Test],
    ) -> Result<Vec<Test>> {
        let Subtask {
            name,
            place,
            bounds,
            tests: count,
            ..
        } = subtask;
        let chooser = self.chooser(subtask.bounds);
        ensure!(
            required.len() <= *count,
            "{place}: the programs that must fail subtask {name} need {} tests; raise `tests`",
            required.len()
        );
        let largest = if bounds.max_side > JUDGE_SIDE {
            count.div_ceil(2)
        } else {
            1
        }
        .min(count - required.len());
        let mut tests = required.to_vec();
        puzzles::largest(self.task.seed, *bounds, largest, |puzzle, recipe| {
            let is_new = self.is_new(&puzzle, earlier) && !Test::any_is(tests.iter(), &puzzle);
            if is_new {
                tests.push(Test::remade(puzzle, recipe, "largest size", bounds.profile));
            }
            is_new
        });
        let is_fit = |puzzle: &Puzzle| {
            min_side::reaches(puzzle, subtask.min_side) && self.is_new(puzzle, earlier)
        };
        if subtask.min_side <= JUDGE_SIDE {
            tests.extend(chooser.choose(&tests, count - tests.len(), &is_fit)?);
        }
        if subtask.min_side > 1 {
            let is_new = |puzzle: &Puzzle| is_fit(puzzle) && !Test::any_is(tests.iter(), puzzle);
            let more = min_side::random(
                self.task.seed,
                *bounds,
                subtask.min_side,
                count - tests.len(),
                is_new,
            );
            tests.extend(more);
        }
        let found = tests.len();
        ensure!(
            found == *count,
            "{place}: subtask {name} asks for {count} tests, and only {found} new puzzles were found within its bounds"
        );
        Ok([tests, self.own(&subtask.own_tests)].concat())
    }
}
