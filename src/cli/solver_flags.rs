//! The flags that choose solvers, and say how programs are run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ArgMatches;
use clap::builder::{FalseyValueParser, NonEmptyStringValueParser};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::units::parse_size;
use pipefuzz_runner::compile::{BuildOptions, Confinement, Language, USUAL_CACHE_SIZE};
use pipefuzz_runner::exec::{self, Limits};

use super::progress_bar::StatusLine;
use super::terminal::remark;
use super::tool_flags::ToolFlags;
use super::values;
use crate::campaign::Contestant;
use crate::class::submissions::{self, KnownIds, ProgramSpec, Roster};
use crate::judge::task::Task;
use crate::solvers::{self, Builtin};

const TIME_LIMIT: &str = "1s";
const MEMORY_LIMIT: &str = "128M";

#[derive(clap::Args)]
#[command(next_help_heading = "Running programs")]
pub(super) struct RunFlags {
    /// CPU time for one case. Slower languages get more
    #[arg(long, value_name = "TIME", default_value = TIME_LIMIT, value_parser = values::duration)]
    time_limit: Duration,
    /// Memory for one case. Some languages get more
    #[arg(long, value_name = "SIZE", default_value = MEMORY_LIMIT, value_parser = values::memory)]
    memory_limit: u64,
    /// Give no language more time or memory than the limits say
    #[arg(long)]
    exact_limits: bool,
    /// Build C and C++ with sanitizers, so that undefined behavior is a runtime-error and not a warning
    #[arg(long)]
    sanitize: bool,
    /// Also confine a --command and an executable that you name, and run nothing if this system cannot confine
    #[arg(long)]
    sandbox: bool,
    /// Let programs and compilers use your files and the network
    #[arg(long, env = "PIPEFUZZ_NO_SANDBOX", value_parser = FalseyValueParser::new())]
    no_sandbox: bool,
    /// Start the program anew for every puzzle, as a judge does. This is much slower
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    tools: ToolFlags,
    #[arg(skip)]
    batch: bool,
}

impl RunFlags {
    pub(super) fn set_limits(&mut self, limits: Limits) {
        self.time_limit = limits.time;
        self.memory_limit = limits.memory;
    }

    /// One for each of the task's solutions.
    pub(super) fn solutions(&self, task: &Task) -> Result<Vec<Contestant>> {
        let specs = solution_specs(task);
        let specs: Vec<&ProgramSpec> = specs.iter().collect();
        self.say_if_unconfined(&specs);
        self.build(&specs)
    }

    /// `--sandbox` wins over `--no-sandbox`, which a variable may have set.
    fn confinement(&self) -> Result<Confinement> {
        if self.sandbox {
            exec::ensure_sandbox().context("--sandbox cannot confine programs here")?;
            return Ok(Confinement::Everything);
        }
        if self.no_sandbox || exec::ensure_sandbox().is_err() {
            return Ok(Confinement::Nothing);
        }
        Ok(Confinement::Submissions)
    }

    /// For code that the user has not chosen piece by piece. `what` names it.
    pub(super) fn ensure_confined_or_waived(&self, what: &str) -> Result<()> {
        if self.no_sandbox {
            return Ok(());
        }
        exec::ensure_sandbox().map_err(|cause| {
            anyhow!("{what} cannot be confined here: {cause:#}. Add --no-sandbox to run them with your own rights")
        })
    }

    fn say_if_unconfined(&self, specs: &[&ProgramSpec]) {
        static SAID: Once = Once::new();
        if !self.no_sandbox
            && !self.sandbox
            && specs.iter().any(|spec| spec.needs_the_sandbox())
            && let Err(cause) = exec::ensure_sandbox()
        {
            SAID.call_once(|| {
                remark(format!(
                    "Programs run unconfined, with your own rights: {cause:#}."
                ))
            });
        }
    }

    pub(super) fn build_options(&self) -> Result<BuildOptions> {
        let limits = Limits {
            time: self.time_limit,
            memory: self.memory_limit,
        };
        Ok(BuildOptions {
            tools: self.tools.toolchains().into(),
            cache: None,
            cache_size: cache_size()?,
            leases: Default::default(),
            limits,
            cold: self.cold,
            batch: self.batch,
            exact_limits: self.exact_limits,
            sanitize: self.sanitize,
            confinement: self.confinement()?,
            standards: None,
        })
    }

    /// Leaves out the submissions that have nothing to run, and names them.
    pub(super) fn programs(&self, roster: &Roster) -> Result<Vec<Contestant>> {
        self.introduce(roster)?;
        let mut programs = self.build(&roster.specs())?;
        programs.retain(|each| {
            each.why_no_program()
                .inspect(|reason| remark(format!("{} is skipped: {reason}.", each.name())))
                .is_none()
        });
        Ok(programs)
    }

    /// Says how the submissions were found, and refuses a collection of them that would run unconfined unasked.
    pub(super) fn introduce(&self, roster: &Roster) -> Result<()> {
        if let Some(collection) = &roster.collection {
            self.ensure_confined_or_waived(&format!("the programs in {collection}"))?;
        }
        roster.remarks.iter().for_each(remark);
        self.say_if_unconfined(&roster.specs());
        Ok(())
    }

    fn build(&self, specs: &[&ProgramSpec]) -> Result<Vec<Contestant>> {
        let options = self.build_options()?;
        let status = StatusLine::new();
        status.step("Compiling");
        submissions::prepare(specs, &options)
    }

    /// The flags that differ from their defaults, as words for a command line.
    pub(super) fn changed(&self) -> Result<Vec<String>> {
        let mut words = Vec::new();
        if self.time_limit != values::duration(TIME_LIMIT)? {
            words.push(format!(
                "--time-limit={}",
                humantime::format_duration(self.time_limit)
            ));
        }
        if self.memory_limit != values::memory(MEMORY_LIMIT)? {
            words.push(format!("--memory-limit={}K", self.memory_limit >> 10));
        }
        let switches = [
            (self.batch, "--batch"),
            (self.cold, "--cold"),
            (self.exact_limits, "--exact-limits"),
            (self.sanitize, "--sanitize"),
            (self.sandbox, "--sandbox"),
            (self.no_sandbox && !self.sandbox, "--no-sandbox"),
        ];
        words.extend(
            switches
                .into_iter()
                .filter(|&(is_on, _)| is_on)
                .map(|(_, flag)| flag.into()),
        );
        words.extend(self.tools.toolchains().changed());
        Ok(words)
    }
}

#[derive(clap::Args)]
pub(super) struct SolverFlags {
    /// A source file (C, C++, Python, Java, Kotlin, JavaScript, Rust, Go, Pascal, C#), a jar, an executable, or a folder
    /// or a zip of them
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A built-in solver; repeatable. `pipefuzz solvers` lists them
    #[arg(long, value_name = "NAME", value_parser = solvers::named)]
    solver: Vec<Builtin>,
    /// Any other command, split as a shell would but not run by one; repeatable
    #[arg(long, value_name = "'CMD ARGS'")]
    command: Vec<String>,
    /// What to call each --command, in their order; repeatable
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    name: Vec<String>,
    #[command(flatten)]
    pub(super) running: RunFlags,
}

#[derive(clap::Args)]
pub(super) struct BatchFlag {
    /// Each --command and executable answers puzzle after puzzle, a line for each, until its input ends. This is much faster
    #[arg(long, help_heading = "Running programs")]
    batch: bool,
}

impl BatchFlag {
    pub(super) fn apply_to(&self, solvers: &mut SolverFlags) {
        solvers.running.batch = self.batch;
        let is_source = |path: &PathBuf| Language::of(path).is_some();
        if self.batch && solvers.command.is_empty() && solvers.programs.iter().all(is_source) {
            remark(
                "--batch is for a --command or an executable, and none is named. A source is run as usual.",
            );
        }
    }
}

impl SolverFlags {
    /// Those that the command line names, in its order, or else the task's solutions.
    pub(super) fn rosters(
        &self,
        matches: &ArgMatches,
        task: &Task,
        known: &KnownIds,
    ) -> Result<Vec<Roster>> {
        ensure!(
            self.name.len() <= self.command.len(),
            "each --name is for a --command, and there are more names than commands"
        );
        let positions = |id: &str| matches.indices_of(id).into_iter().flatten();
        let paths = positions("programs").zip(self.programs.iter().cloned().map(ProgramSpec::Path));
        let commands = positions("command").zip(self.commands());
        let solvers = positions("solver").zip(self.solver.iter().copied().map(ProgramSpec::Solver));
        let given: BTreeMap<usize, ProgramSpec> = paths.chain(commands).chain(solvers).collect();
        let specs = if given.is_empty() {
            solution_specs(task)
        } else {
            given.into_values().collect()
        };
        specs.into_iter().map(|spec| spec.expanded(known)).collect()
    }

    fn commands(&self) -> Vec<ProgramSpec> {
        let mut commands = Vec::new();
        for (index, line) in self.command.iter().enumerate() {
            commands.push(ProgramSpec::Command {
                line: line.clone(),
                name: self.name.get(index).cloned(),
            });
        }
        commands
    }

    /// The same, built.
    pub(super) fn programs(&self, matches: &ArgMatches, task: &Task) -> Result<Vec<Contestant>> {
        self.running.programs(&Roster::joined(self.rosters(
            matches,
            task,
            &KnownIds::new(),
        )?)?)
    }
}

fn cache_size() -> Result<u64> {
    match std::env::var("PIPEFUZZ_CACHE_SIZE") {
        Ok(text) if !text.is_empty() => {
            parse_size(&text).with_context(|| format!("PIPEFUZZ_CACHE_SIZE is `{text}`"))
        }
        _ => Ok(USUAL_CACHE_SIZE),
    }
}

fn solution_specs(task: &Task) -> Vec<ProgramSpec> {
    task.solutions
        .iter()
        .map(|solution| ProgramSpec::Path(solution.path.clone()))
        .collect()
}
