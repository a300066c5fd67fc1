//! `--task`, and the flags that override what it says.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgMatches;
use clap::parser::ValueSource;

use super::solver_flags::RunFlags;
use super::terminal::remark;
use crate::judge::task::Task;

#[derive(clap::Args)]
pub(super) struct TaskFlag {
    /// Take bounds, limits, subtasks and solutions from this task.toml. A flag overrides it
    #[arg(long, value_name = "FILE")]
    pub(super) task: Option<PathBuf>,
}

/// The value of a flag that the command has and the user gave.
pub(super) fn given<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
    let value = matches.try_get_one::<T>(id).ok()??;
    (matches.value_source(id) == Some(ValueSource::CommandLine)).then(|| value.clone())
}

impl TaskFlag {
    /// The task of the file, or else the original one. Programs then run under its limits.
    pub(super) fn read(&self, matches: &ArgMatches, running: &mut RunFlags) -> Result<Task> {
        let mut task = self
            .task
            .as_deref()
            .map_or_else(|| Ok(Task::default()), Task::read)?;
        task.set_profile(given(matches, "profile").unwrap_or(task.profile));
        task.seed = given(matches, "seed").unwrap_or(task.seed);
        task.limits.time = given(matches, "time_limit").unwrap_or(task.limits.time);
        task.limits.memory = given(matches, "memory_limit").unwrap_or(task.limits.memory);
        task.rights.license = given(matches, "license").or(task.rights.license);
        task.rights.owner = given(matches, "rights_owner").or(task.rights.owner);
        task.check_own_tests()?;
        task.warnings.iter().for_each(remark);
        running.set_limits(task.limits);
        Ok(task)
    }
}
