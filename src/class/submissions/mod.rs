//! Finding the programs that the user named, and accounting for every submission among them.

mod layouts;
mod parts;
mod projects;
mod read_budget;
mod reading;
mod student;
mod students;
mod tool_output;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
pub(crate) use layouts::{KnownIds, System};
use pipefuzz_common::escape::{visible, visible_path};
use pipefuzz_runner::compile::{BuildOptions, Language, Source, extensions};
use pipefuzz_runner::program::Program;
use rayon::prelude::*;
pub(crate) use student::Student;
pub(crate) use students::Roster;

use crate::campaign::Contestant;
use crate::files::test_data::natural_order;
use crate::files::{digest, is_archive};
use crate::solvers::Builtin;

#[derive(Clone)]
pub(crate) enum ProgramSpec {
    /// A source, an executable, or a folder or an archive of them.
    Path(PathBuf),
    /// An executable that was found in a folder, and so is not the user's own.
    Executable(PathBuf),
    ArchivedExecutable {
        name: String,
        bytes: Arc<[u8]>,
    },
    Command {
        line: String,
        name: Option<String>,
    },
    Solver(Builtin),
    /// A source that has been read, with the files that it uses. One from an archive has no path.
    Source {
        source: Source,
        language: &'static Language,
        path: Option<PathBuf>,
    },
    /// A source that cannot be read.
    Unreadable {
        name: String,
        reason: String,
    },
    /// A submission with nothing in it to run.
    NoProgram {
        name: String,
        reason: String,
    },
}

pub(crate) struct Submission {
    pub(crate) spec: ProgramSpec,
    pub(crate) student: Student,
    /// What the student calls the program. It is empty if they have none.
    pub(crate) file: String,
}

impl ProgramSpec {
    /// The submissions in a folder or an archive, or else itself. A path may lead into one, as in `class.zip/kim`.
    pub(crate) fn expanded(self, known: &KnownIds) -> Result<Roster> {
        let ProgramSpec::Path(path) = &self else {
            return Ok(self.alone());
        };
        let is_zip = |path: &&Path| path.is_file() && is_archive(&path.to_string_lossy());
        let Some(root) = Some(path.as_path())
            .filter(|path| path.is_dir())
            .or_else(|| path.ancestors().find(is_zip))
        else {
            return Ok(self.alone());
        };
        let mut roster = Roster::default();
        let folder = reading::read(root)?;
        let wanted = visible_path(path);
        roster.add_class(&visible_path(root), folder, known);
        if root != path {
            roster
                .submissions
                .retain(|found| Path::new(&found.spec.name()).starts_with(&wanted));
            roster.remarks.clear();
        }
        let reasons = roster.submissions.iter().map(|found| match &found.spec {
            ProgramSpec::NoProgram { name, reason } => Some(format!("\n{name}: {reason}")),
            _ => None,
        });
        let only_reasons: Option<String> = reasons.collect();
        let reasons = only_reasons.as_deref().unwrap_or_default();
        ensure!(
            only_reasons.is_none(),
            "{wanted} holds no executable and no {} file{reasons}",
            extensions()
        );
        if roster
            .specs()
            .iter()
            .filter(|spec| spec.needs_the_sandbox())
            .count()
            > 1
        {
            roster.collection = Some(wanted);
        }
        Ok(roster)
    }

    /// Whether it is confined unless the user says otherwise.
    pub(crate) fn needs_the_sandbox(&self) -> bool {
        match self {
            ProgramSpec::Path(path) => Language::of(path).is_some(),
            ProgramSpec::Executable(_)
            | ProgramSpec::ArchivedExecutable { .. }
            | ProgramSpec::Source { .. } => true,
            _ => false,
        }
    }

    fn alone(self) -> Roster {
        let name = self.name();
        let (student, file) = match self {
            ProgramSpec::Path(_) => (
                Student::named_by(&name, false),
                tree::file_name(&name).into(),
            ),
            _ => (
                Student {
                    name: name.clone(),
                    key: name.clone(),
                    ..Student::default()
                },
                name,
            ),
        };
        Roster {
            submissions: vec![Submission {
                spec: self,
                student,
                file,
            }],
            ..Roster::default()
        }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            ProgramSpec::Path(path) | ProgramSpec::Executable(path) => visible_path(path),
            ProgramSpec::Command { line, name } => {
                visible(name.as_ref().unwrap_or(line).as_bytes(), false)
            }
            ProgramSpec::Solver(solver) => solver.name.into(),
            ProgramSpec::Source { source, .. } => source.name.clone(),
            ProgramSpec::ArchivedExecutable { name, .. }
            | ProgramSpec::Unreadable { name, .. }
            | ProgramSpec::NoProgram { name, .. } => name.clone(),
        }
    }

    /// It changes when the program does, and takes no build. `None` where nothing can be run.
    pub(crate) fn fingerprint(&self, options: &BuildOptions) -> Result<Option<String>> {
        Ok(match self {
            ProgramSpec::Path(path) | ProgramSpec::Executable(path) => {
                Some(match Language::of(path) {
                    Some(language) => Source::read_with_project(path, "", language)?.fingerprint(),
                    None => Program::from_file(path, options)?.fingerprint,
                })
            }
            ProgramSpec::Command { line, .. } => {
                Some(Program::from_command(line, self.name(), options)?.fingerprint)
            }
            ProgramSpec::ArchivedExecutable { bytes, .. } => Some(digest([bytes])),
            ProgramSpec::Solver(_) => Some(String::new()),
            ProgramSpec::Source { source, .. } => Some(source.fingerprint()),
            ProgramSpec::Unreadable { .. } | ProgramSpec::NoProgram { .. } => None,
        })
    }

    pub(super) fn build(&self, options: &BuildOptions) -> Result<Contestant> {
        Ok(Contestant::from_program(match self {
            ProgramSpec::Solver(solver) => return Ok(Contestant::from_solver(*solver)),
            ProgramSpec::Path(path) => Program::from_file(path, options)?,
            ProgramSpec::Executable(path) => Program::from_submitted_executable(path, options)?,
            ProgramSpec::ArchivedExecutable { name, bytes } => {
                Program::from_archived_executable(name, bytes, options)?
            }
            ProgramSpec::Command { line, .. } => Program::from_command(line, self.name(), options)?,
            ProgramSpec::Source {
                source,
                language,
                path,
            } => {
                let program = Program::from_source(source, language, options)?;
                match path {
                    Some(path) => program.found_at(path),
                    None => program,
                }
            }
            ProgramSpec::Unreadable { name, reason } => Program::unreadable(name, reason),
            ProgramSpec::NoProgram { name, reason } => Program::missing(name, reason),
        }))
    }
}

impl Roster {
    pub(crate) fn specs(&self) -> Vec<&ProgramSpec> {
        self.submissions
            .iter()
            .map(|submission| &submission.spec)
            .collect()
    }

    /// All of them, with each program once.
    pub(crate) fn joined(rosters: Vec<Roster>) -> Result<Roster> {
        let mut all = Roster::default();
        let mut kinds = HashMap::new();
        for roster in rosters {
            for submission in roster.submissions {
                let spec = &submission.spec;
                let line = match spec {
                    ProgramSpec::Command { line, .. } => Some(line.clone()),
                    _ => None,
                };
                let kind = (line, matches!(spec, ProgramSpec::Solver(_)));
                match kinds.insert(spec.name(), kind.clone()) {
                    Some(earlier) => {
                        ensure!(earlier == kind, "two solvers are called {}", spec.name())
                    }
                    None => all.submissions.push(submission),
                }
            }
            all.remarks.extend(roster.remarks);
            all.system = all.system.or(roster.system);
            all.collection = all.collection.or(roster.collection);
        }
        all.doubt_namesakes();
        Ok(all)
    }

    /// By student, as a person sorts names.
    pub(crate) fn sort(&mut self) {
        let order =
            |one: &str, other: &str| natural_order(&one.to_lowercase(), &other.to_lowercase());
        self.submissions.sort_by(|one, other| {
            let by_student = order(&one.student.name, &other.student.name);
            by_student
                .then_with(|| order(&one.student.key, &other.student.key))
                .then_with(|| order(&one.file, &other.file))
        });
    }
}

/// Builds single programs in parallel, keeping the order. A program that does not compile is returned too.
pub(crate) fn prepare(specs: &[&ProgramSpec], options: &BuildOptions) -> Result<Vec<Contestant>> {
    specs
        .par_iter()
        .with_max_len(1)
        .map(|spec| spec.build(options))
        .collect()
}
