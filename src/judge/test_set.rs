//! A set of tests, and what each does for it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Result, ensure};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Answer, JUDGE_SIDE, Profile, Puzzle, Traits, validate};

use crate::check::CheckResult;
use crate::puzzles::Recipe;
use crate::puzzles::properties::{Feature, View, features};
use crate::solvers::{self, run_solver};

/// Something that a test can do for its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Goal {
    Cover(Feature),
    /// Catch this faulty solver.
    Catch(&'static str),
}

#[derive(Clone)]
pub(crate) struct Test {
    board: Board,
    pub(crate) outline: Outline,
    /// How it was found, or whose it is.
    pub(crate) origin: String,
    pub(crate) goals: Vec<Goal>,
}

#[derive(Clone)]
enum Board {
    Kept(Puzzle),
    /// A set may have gigabytes of large boards, so each is made again when it is needed.
    Remade(Recipe),
}

/// What is known of a test without its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) steps: usize,
    pub(crate) profile: Profile,
    pub(crate) traits: Traits,
    pub(crate) answer: Answer,
    hash: u64,
}

impl Outline {
    /// Two puzzles with the same outline are taken for one.
    pub(crate) fn of(puzzle: &Puzzle) -> Outline {
        Outline {
            rows: puzzle.grid().rows(),
            cols: puzzle.grid().cols(),
            steps: puzzle.steps(),
            profile: puzzle.profile(),
            traits: puzzle.traits(),
            answer: puzzle.answer(),
            hash: BuildHasherDefault::<DefaultHasher>::default().hash_one(puzzle.grid()),
        }
    }

    fn is_small(&self) -> bool {
        self.rows.max(self.cols) <= JUDGE_SIDE
    }
}

impl Test {
    pub(crate) fn is_small(&self) -> bool {
        self.outline.is_small()
    }

    pub(crate) fn puzzle(&self) -> Cow<'_, Puzzle> {
        match &self.board {
            Board::Kept(puzzle) => Cow::Borrowed(puzzle),
            Board::Remade(recipe) => {
                Cow::Owned(recipe.make().expect("this recipe has made a puzzle before"))
            }
        }
    }

    /// Adds a test of the puzzle, unless there is one.
    pub(crate) fn add_new(tests: &mut Vec<Test>, puzzle: &Puzzle, origin: &str, profile: Profile) {
        if !Test::any_is(tests.iter(), puzzle) {
            tests.push(Test::new(puzzle.clone(), origin, profile));
        }
    }

    pub(crate) fn any_is<'a>(mut tests: impl Iterator<Item = &'a Test>, puzzle: &Puzzle) -> bool {
        let outline = Outline::of(puzzle);
        tests.any(|test| test.outline == outline)
    }

    /// A test of the puzzle that a recipe has made.
    pub(crate) fn remade(puzzle: Puzzle, recipe: Recipe, origin: &str, profile: Profile) -> Test {
        let test = Test::new(puzzle, origin, profile);
        if test.is_small() {
            test
        } else {
            Test {
                board: Board::Remade(recipe),
                ..test
            }
        }
    }

    pub(crate) fn new(puzzle: Puzzle, origin: &str, profile: Profile) -> Test {
        let outline = Outline::of(&puzzle);
        let mut goals = Vec::new();
        // The features and the faulty solvers are about the original task, and are slow on a large board.
        if outline.is_small() {
            goals.extend(features(&View::new(&puzzle)).into_iter().map(Goal::Cover));
            for solver in solvers::wrong_on(profile) {
                if run_solver(&solver, &puzzle).verdict != Verdict::Ok {
                    goals.push(Goal::Catch(solver.name));
                }
            }
        }
        Test {
            board: Board::Kept(puzzle),
            outline,
            origin: origin.into(),
            goals,
        }
    }
}

/// A test for each distinct counterexample.
pub(crate) fn counterexamples(results: &[CheckResult], profile: Profile) -> Vec<Test> {
    let mut tests = Vec::new();
    for result in results {
        if let Some(finding) = result.finding() {
            Test::add_new(
                &mut tests,
                &finding.failure.puzzle,
                &format!("fails {}", result.name),
                profile,
            );
        }
    }
    tests
}

/// How many tests of a set meet each goal.
#[derive(Default)]
pub(crate) struct GoalCounts(HashMap<Goal, u64>);

impl GoalCounts {
    pub(crate) fn by<'a>(tests: impl IntoIterator<Item = &'a Test>) -> GoalCounts {
        let mut counts = GoalCounts::default();
        for test in tests {
            counts.add(test);
        }
        counts
    }

    pub(crate) fn add(&mut self, test: &Test) {
        for &goal in test.goals.iter() {
            *self.0.entry(goal).or_default() += 1;
        }
    }

    pub(crate) fn times(&self, goal: Goal) -> u64 {
        self.0.get(&goal).copied().unwrap_or(0)
    }

    pub(crate) fn features(&self) -> Vec<Feature> {
        let feature = |goal: &Goal| {
            if let Goal::Cover(feature) = goal {
                Some(*feature)
            } else {
                None
            }
        };
        let mut features: Vec<Feature> = self.0.keys().filter_map(feature).collect();
        features.sort();
        features
    }
}

/// The tests are in order from small to large, within each subtask.
pub(crate) struct TestSet {
    pub(crate) profile: Profile,
    pub(crate) tests: Vec<Test>,
    /// For each program that the user named, the tests that catch it.
    pub(crate) caught_programs: Vec<(String, Vec<usize>)>,
}

impl TestSet {
    /// Orders the tests, once the validator and both fast solvers have confirmed every answer.
    pub(crate) fn new(profile: Profile, mut tests: Vec<Test>) -> Result<TestSet> {
        for test in &tests {
            let puzzle = &*test.puzzle();
            let agreed = solvers::FAST
                .iter()
                .all(|solver| run_solver(solver, puzzle).verdict == Verdict::Ok);
            let is_valid =
                validate(puzzle.grid().clone()).is_ok_and(|confirmed| confirmed == *puzzle);
            ensure!(
                agreed && is_valid && puzzle.profile() <= profile,
                "a bug in pipefuzz: it cannot confirm {puzzle:?}"
            );
        }
        tests.sort_by_key(|test| (test.outline.rows * test.outline.cols, test.outline.steps));
        Ok(TestSet {
            profile,
            tests,
            caught_programs: Vec::new(),
        })
    }

    pub(crate) fn features_covered(&self) -> usize {
        GoalCounts::by(&self.tests).features().len()
    }

    /// How many tests catch a faulty solver.
    pub(crate) fn catches(&self, solver: &str) -> usize {
        self.tests
            .iter()
            .filter(|test| {
                test.goals
                    .iter()
                    .any(|goal| matches!(goal, Goal::Catch(name) if *name == solver))
            })
            .count()
    }
}
