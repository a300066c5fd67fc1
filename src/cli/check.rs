//! `pipefuzz check`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt::{self, Cleanup};
use pipefuzz_generator::{Generator, Profile, Puzzle};
use pipefuzz_runner::compile::{BuildOptions, Confinement};

use super::Exit;
use super::gate_flags::GateFlags;
use super::progress_bar::StatusLine;
use super::solver_flags::{BatchFlag, RunFlags, SolverFlags};
use super::task_flag::TaskFlag;
use super::terminal::{print, remark};
use super::values::{self, FIXED_SEED, Jobs, SEARCH_TIME};
use crate::check::{CheckResult, Checker, Conclusion};
use crate::class::submissions::Roster;
use crate::class::{Class, Conditions, Gradebook, Judge, Store};
use crate::files;
use crate::files::test_data;
use crate::judge::export::{self, Problem, Programs};
use crate::judge::task::Task;
use crate::puzzles::Bounds;
use crate::report::check::{for_person, notes};
use crate::report::check_json::json_line;
use crate::report::overview::overview;
use crate::report::{self, class, junit};

/// Say whether each program is wrong, and why, with its smallest counterexample
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz check solution.cpp
  pipefuzz check solutions --time 2s --json
  pipefuzz check solutions --time 2s --out results
  pipefuzz check solutions --time 2s --out results --resume
  pipefuzz check --solver faulty/never-plus --profile strict")]
pub(super) struct Check {
    /// How long to search for each program. Some thousands of fixed puzzles are run first, however long they take
    #[arg(long, default_value = SEARCH_TIME, value_parser = values::duration)]
    time: Duration,
    /// Which puzzles count as valid: strict allows the fewest, and loose the most
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// Run these puzzles first, and say whether each passes: a file, a folder of tests, or an earlier --out. Repeatable
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// Print a line of JSON for each program
    #[arg(long)]
    json: bool,
    /// Write grades.csv, results.csv, report.html, and a folder of feedback for each program, to this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the check in --out, and keep the saved results of programs that have not changed
    #[arg(long, requires = "out")]
    resume: bool,
    /// The sheet of grades that you downloaded from Canvas, Moodle or Blackboard. It is written to --out as gradebook.csv, filled in
    #[arg(long, value_name = "FILE", requires = "out")]
    gradebook: Option<PathBuf>,
    /// Part of the name of the assignment, if the sheet has several
    #[arg(long, value_name = "TEXT", requires = "gradebook")]
    column: Option<String>,
    /// The most rows or columns [default: 25, or the task's]
    #[arg(long, value_name = "N", value_parser = values::side())]
    max_side: Option<u16>,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    task: TaskFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
    #[command(flatten)]
    batch: BatchFlag,
}

impl Check {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let task = self.task.read(matches, &mut self.solvers.running)?;
        let bounds = Bounds {
            max_side: self.max_side.map_or(task.bounds().max_side, usize::from),
            ..task.bounds()
        };
        Generator::new(bounds.options(0))?;
        self.batch.apply_to(&mut self.solvers);
        let has_own_bounds = self.max_side.is_some() || self.task.task.is_some();
        let given = distinct_puzzles(&self.corpus, bounds, has_own_bounds)?;
        let mut gate = self.gate.open(bounds.profile)?;
        let corpus = [gate.regressions(), &given].concat();
        let running = &self.solvers.running;
        let gradebook = self
            .gradebook
            .as_ref()
            .map(|path| Gradebook::open(path, self.column.as_deref()))
            .transpose()?;
        let known = gradebook.as_ref().map(Gradebook::ids).unwrap_or_default();
        let mut rosters = self.solvers.rosters(matches, &task, &known)?;
        rosters.iter_mut().for_each(Roster::sort);
        let roster = Roster::joined(rosters)?;
        let options = running.build_options()?;
        ensure!(
            !roster.submissions.is_empty(),
            "name a program to check, or use --solver or --command"
        );
        let conditions = Conditions {
            settings: self.settings(&task, bounds, &given, &options),
            is_cold: options.cold,
            confines_submissions: options.is_confined(),
            confines_everything: options.confinement == Confinement::Everything,
        };
        running.introduce(&roster)?;
        if let Some(gradebook) = &gradebook {
            gradebook.ensure_fits(&roster)?;
        }
        let mut store = self
            .out
            .as_ref()
            .map(|out| Store::open(out, conditions, self.resume))
            .transpose()?;
        if store.is_some() && roster.system.is_none() && roster.submissions.len() > 1 {
            remark("These are plain files and folders, so each student is named after theirs.");
        }

        let problem = (store.is_some() && !task.subtasks.is_empty())
            .then(|| exported(&task, running))
            .transpose()?;
        let subtasks = problem
            .iter()
            .flat_map(|problem| &problem.groups)
            .map(|group| (group.name.clone(), group.points));
        let mut class = Class::new(
            roster,
            subtasks.collect(),
            class::conditions(bounds, &options, self.time),
        );
        let checker = Checker::new(task.seed, bounds, self.time).with_effort(values::effort());
        let judge = Judge {
            checker,
            bounds,
            corpus: &corpus,
            regressions: gate.regressions().len(),
            problem: problem.as_ref(),
            options: &options,
        };
        let status = StatusLine::new();
        let is_many = class.members.len() > 1;
        let checked = class.check(&judge, store.as_ref(), &status, |result| {
            status.pause(|| self.show(result, is_many))
        });
        drop(status);
        if self.json {
            // The groups are numbered by size, so no line is complete until all programs are checked.
            for result in &class.results {
                print(json_line(result)?)?;
            }
        }
        for finding in class.results.iter().filter_map(CheckResult::finding) {
            gate.keep(&finding.failure.puzzle)?;
        }
        gate.write_junit("check", || junit::of_class(&class))?;
        if checked.is_ok() && is_many && !self.json {
            print(overview(&class))?;
        }
        if let Some((store, out)) = store.as_mut().zip(self.out.as_ref())
            && !class.results.is_empty()
        {
            let _writing = Cleanup::begin();
            let grades = class.grades();
            let filled =
                gradebook.map(|sheet| sheet.fill(&grades, class.full_marks(), class.system));
            let files = class::files(&class, filled.as_ref())?;
            store.publish(&files)?;
            for grade in &grades {
                if let Some(doubt) = &grade.best.submission.student.doubt {
                    remark(format!("{} gets no grade. {doubt}", grade.name));
                }
            }
            filled
                .iter()
                .flat_map(|filled| &filled.remarks)
                .for_each(remark);
            let written: Vec<&str> = class::OWN_FILES
                .into_iter()
                .filter(|name| files.contains_key(*name))
                .collect();
            let rest = if checked.is_ok() {
                ""
            } else {
                ". Not all are checked yet, and --resume goes on"
            };
            remark(format!(
                "Wrote {} and each program's feedback to {}{rest}",
                written.join(", "),
                out.display()
            ));
        }
        checked.map(|()| Exit::of_checks(&class.results, |result| !result.is_ok()))
    }

    fn show(&self, result: &CheckResult, is_one_of_many: bool) -> Result<()> {
        if !self.json {
            return print(for_person(result) + if is_one_of_many { "\n" } else { "" });
        }
        let message = if let Conclusion::DoesNotCompile(message) = &result.conclusion {
            Some(message)
        } else {
            None
        };
        for note in message.cloned().into_iter().chain(notes(result)) {
            remark(format!("{}: {note}", result.name));
        }
        Ok(())
    }

    /// What must stay the same for `--resume`. A result is made again if its tools or its task's tests change.
    fn settings(
        &self,
        task: &Task,
        bounds: Bounds,
        corpus: &[(String, Puzzle)],
        options: &BuildOptions,
    ) -> BTreeMap<String, String> {
        let corpus = (!corpus.is_empty())
            .then(|| files::digest(corpus.iter().map(|(_, puzzle)| files::one_line(puzzle))));
        let values = [
            ("--time", humantime::format_duration(self.time).to_string()),
            ("--profile", bounds.profile.to_string()),
            ("--seed", task.seed.to_string()),
            ("--max-side", bounds.max_side.to_string()),
            (
                "--time-limit",
                humantime::format_duration(options.limits.time).to_string(),
            ),
            (
                "--memory-limit",
                format!("{}K", options.limits.memory >> 10),
            ),
        ];
        let switches = [
            ("--task", self.task.task.is_some()),
            ("a task without crossings", !bounds.crossings),
            ("--exact-limits", options.exact_limits),
            ("--sanitize", options.sanitize),
            ("--batch", options.batch),
        ];
        let given = switches
            .into_iter()
            .filter(|&(_, is_on)| is_on)
            .map(|(flag, _)| (flag, "given".into()));
        let all = values
            .into_iter()
            .chain(given)
            .chain(corpus.map(|digest| ("--corpus", format!("puzzles {digest:.8}"))));
        all.map(|(flag, value)| (flag.into(), value)).collect()
    }
}

/// The tests that `export` gives for the task.
fn exported<'a>(task: &'a Task, running: &RunFlags) -> Result<Problem<'a>> {
    let programs = Programs {
        solutions: &running.solutions(task)?,
        to_kill: &[],
        mutants: &mut [],
    };
    let checker = Checker::new(task.seed, task.bounds(), values::duration(SEARCH_TIME)?)
        .with_effort(values::effort());
    let chosen = export::choose(task, 0, programs, &checker, &StatusLine::new())?;
    if chosen.surprises().next().is_some() {
        remark(report::export::solutions(&chosen).unwrap_or_default());
    }
    Ok(chosen.problem)
}

/// Each distinct puzzle, with the name of the first file that holds it.
fn distinct_puzzles(
    paths: &[PathBuf],
    bounds: Bounds,
    is_bound: bool,
) -> Result<Vec<(String, Puzzle)>> {
    let mut corpus = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for path in paths {
        test_data::read_corpus(path, bounds.profile, |name, puzzle| {
            ensure!(
                !is_bound || bounds.admits(&puzzle),
                "{name} has a side over {} or a crossing that the task forbids; see --max-side and --task",
                bounds.max_side
            );
            if seen.insert(puzzle.clone()) {
                corpus.push((name, puzzle));
            }
            Ok(())
        })?;
    }
    Ok(corpus)
}
