//! The inputs that a setter wrote, and holding them to their bounds.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{OwnTest, Task};
use crate::files;
use crate::files::test_data::{self, TestFile};
use crate::puzzles::Bounds;

const ANSWER_EXTENSIONS: [&str; 2] = ["ans", "out"];

/// The tests of a file or a folder. An answer beside one must be right. `shown` is the path as the task file has it.
pub(super) fn read(path: &Path, shown: &str, place: &str) -> Result<Vec<OwnTest>> {
    let mut tests = Vec::new();
    let mut take = |file: TestFile| {
        let name = if path.is_dir() {
            format!("{}/{}", shown.trim_end_matches('/'), file.name)
        } else {
            shown.into()
        };
        let puzzle = files::parse_puzzle(&file.input, &name)?;
        if let Some(fault) = file.answer_fault(&puzzle) {
            bail!("{name}: {fault}");
        }
        tests.push(OwnTest {
            puzzle,
            name,
            place: place.into(),
        });
        Ok(())
    };
    if path.is_dir() {
        let unread = test_data::read(path, take)?.unread;
        ensure!(
            unread.is_empty(),
            "not all of {shown} can be used: {}",
            unread.join("; ")
        );
    } else {
        let answer = ANSWER_EXTENSIONS
            .into_iter()
            .find_map(|end| std::fs::read(path.with_extension(end)).ok());
        take(TestFile {
            name: shown.into(),
            input: files::read_all(files::open_input(path)?, shown)?,
            answer,
        })?;
    }
    Ok(tests)
}

impl Task {
    /// A flag may narrow the profile, so this comes after the flags.
    pub(crate) fn check_own_tests(&self) -> Result<()> {
        for sample in self.samples.iter().flatten() {
            sample.check(self.bounds(), "the task")?;
        }
        for subtask in &self.subtasks {
            let whose = format!("subtask {}", subtask.name);
            for test in subtask.own_tests.iter() {
                test.check(subtask.bounds, &whose)?;
            }
        }
        Ok(())
    }
}

impl OwnTest {
    fn check(&self, bounds: Bounds, whose: &str) -> Result<()> {
        let OwnTest {
            puzzle,
            name,
            place,
        } = self;
        let Bounds {
            profile, max_side, ..
        } = bounds;
        let rows = puzzle.grid().rows();
        let cols = puzzle.grid().cols();
        let gap_line = puzzle.answer().row + 1;
        ensure!(
            rows.max(cols) <= max_side,
            "{place}: {name}, line 1: it is {rows}x{cols}, and {whose} has max_side = {max_side}"
        );
        ensure!(
            puzzle.profile() <= profile,
            "{place}: {name} is not {profile}, as {whose} is: it has {}",
            puzzle.traits()
        );
        if !bounds.admits(puzzle) {
            let line = puzzle
                .grid()
                .to_string()
                .lines()
                .position(|line| line.contains('+'))
                .map_or(gap_line, |at| at + 1);
            bail!(
                "{place}: {name}, line {line}: it has a crossing, and {whose} has crossings = false"
            );
        }
        Ok(())
    }
}
