//! How each language is compiled and started. A language is a file here and an entry in [`ALL`].

mod c_family;
mod cargo;
mod csharp;
mod go;
mod jar;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod native;
mod pascal;
mod python;
mod rust;

use std::path::Path;
use std::time::Duration;

use anyhow::anyhow;
pub(super) use c_family::{C, CPP};
pub(super) use java::on_its_own as java_on_its_own;
use pipefuzz_common::escape::visible;
pub(super) use python::without_encoding_line;

use super::project::{COPIES, Gathering};
use super::toolchain::{self, ToolSpec};
use super::{BuildError, BuildOptions, BuildResult, Executable, Source};
use crate::exec::{self, End, Launch, Limits};

static ALL: &[&Language] = &[
    &c_family::C,
    &c_family::CPP,
    &python::PYTHON,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &rust::RUST,
    &kotlin::KOTLIN,
    &jar::JAR,
    &go::GO,
    &pascal::PASCAL,
    &csharp::CSHARP,
];

/// How linkers and Go say that a name is defined twice.
const TWO_MAINS: [&str; 3] = ["multiple definition", "duplicate symbol", "redeclared"];

pub struct Language {
    /// The usual one comes first.
    pub extensions: &'static [&'static str],
    pub line_comment: &'static str,
    pub has_sanitizers: bool,
    /// Its compiler says which other files it has read.
    pub(super) lists_headers: bool,
    pub form: Form,
    /// A program that does nothing, which shows whether the toolchain works in the sandbox.
    empty_program: Option<&'static str>,
    /// The tools that it may need. Each gets a flag.
    tools: &'static [&'static ToolSpec],
    /// Finds the other files that a main file uses.
    pub(super) gather: fn(&mut Gathering),
    build: fn(&Source, &BuildOptions) -> BuildResult<Executable>,
}

/// What makes a file a whole program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It has a function of this name.
    StartsAt(&'static str),
    /// Any file can be run.
    Script,
    /// It is compiled already.
    Binary,
}

/// What Baekjoon adds to the limits for a language: each is multiplied, and then has seconds or megabytes added.
struct Allowance {
    time: (u32, u64),
    memory: (u64, u64),
}

impl Allowance {
    fn limits(&self, options: &BuildOptions) -> Limits {
        let Limits { time, memory } = options.limits;
        let allowed = Limits {
            time: time * self.time.0 + Duration::from_secs(self.time.1),
            memory: memory * self.memory.0 + (self.memory.1 << 20),
        };
        if options.exact_limits {
            options.limits
        } else {
            allowed
        }
    }
}

impl Language {
    pub fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        ALL.iter()
            .copied()
            .find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
        let mut built = self.build_project_or_file(source, options)?;
        // Hosts take their orders on descriptors that Windows does not have.
        if options.cold || !cfg!(unix) {
            built.launch.warm = None;
        }
        Ok(Executable {
            launch: options.confined(built.launch),
            ..built
        })
    }

    fn build_project_or_file(
        &self,
        source: &Source,
        options: &BuildOptions,
    ) -> BuildResult<Executable> {
        let Some(project) = &source.project else {
            return (self.build)(source, options);
        };
        let error = match &project.fault {
            Some(fault) => anyhow!("{fault}.").into(),
            None => match (self.build)(source, options) {
                Ok(mut built) => {
                    let copy = built.launch.source_copy.as_deref();
                    let root =
                        copy.and_then(|copy| copy.ancestors().nth(project.main.split('/').count()));
                    if let Some(root) = root.filter(|root| root.ends_with(COPIES)) {
                        built.launch.project_copy = Some((root.join(""), source.shown_root()));
                    }
                    return Ok(built);
                }
                Err(error) => error,
            },
        };
        // A file may have been taken only because it shares a name with something, and a manifest may be a stray one.
        if self.form != Form::Script
            && let Ok(built) = (self.build)(&Source::new(&source.name, &source.text), options)
        {
            return Ok(built);
        }
        if let BuildError::Rejected(message) = &error
            && let Some(second) = project.second_main(self)
            && TWO_MAINS.iter().any(|sign| message.contains(sign))
        {
            let names = visible(
                format!("{} and {}", project.main, second.path).as_bytes(),
                false,
            );
            return Err(anyhow!("{names} each have a `main`, and one program can have only one. Remove one, or move it to another folder.").into());
        }
        Err(error)
    }

    /// Whether a file cannot do without the others that were found for it. A script shows that only when it runs.
    pub(super) fn needs_its_project(&self, alone: &Source, options: &BuildOptions) -> bool {
        self.form == Form::Script
            || matches!((self.build)(alone, options), Err(BuildError::Rejected(_)))
    }

    /// The arguments and flags that the user gave for its tools.
    pub(super) fn users_words(&self, options: &BuildOptions) -> Vec<String> {
        self.tools
            .iter()
            .flat_map(|spec| options.tools.configured_words(spec))
            .collect()
    }

    /// A toolchain that needs more than the sandbox gives would make every program look wrong.
    pub fn try_sandbox(&self, options: &BuildOptions) -> BuildResult<()> {
        let Some(text) = self.empty_program else {
            return Ok(());
        };
        let name = format!("empty.{}", self.extensions[0]);
        if !options.is_confined() || options.tools.has_worked_in_sandbox(&name) {
            return Ok(());
        }
        let trouble = match self.build(&Source::new(&name, text), options) {
            Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) => Some(message),
            built => {
                let run = toolchain::run_once(&Launch {
                    limits: toolchain::TOOL_LIMITS,
                    ..built?.launch
                })?;
                (run.end != End::Exit(0) || !run.tokens.is_empty())
                    .then(|| run.stderr + &run.tokens)
            }
        };
        if let Some(message) = trouble {
            let first_line = message
                .lines()
                .find(|line| !line.is_empty())
                .unwrap_or_default();
            let sign = format!("its toolchain fails even on an empty program: {first_line}");
            return Err(anyhow!(exec::stopped_by_the_sandbox(&sign)).into());
        }
        options.tools.note_working_in_sandbox(name);
        Ok(())
    }

    /// The most bytes in a source or a jar. Judges allow far smaller files, so no real program is refused.
    pub fn largest_file(&self) -> u64 {
        if self.form == Form::Binary {
            64 << 20
        } else {
            8 << 20
        }
    }
}

/// The usual extension of each language, as a list in words.
pub fn extensions() -> String {
    let all: Vec<String> = ALL
        .iter()
        .map(|language| format!(".{}", language.extensions[0]))
        .collect();
    format!(
        "{} or {}",
        all[..all.len() - 1].join(", "),
        all[all.len() - 1]
    )
}

pub fn tool_specs() -> impl Iterator<Item = &'static ToolSpec> {
    let mut seen = std::collections::HashSet::new();
    ALL.iter()
        .flat_map(|language| language.tools)
        .copied()
        .filter(move |spec| seen.insert(spec.command.flag))
}

/// Whether a word such as `--cc=clang` can matter to any of these programs. One that names no tool always can.
pub fn flag_applies_to<'a>(word: &str, programs: impl Iterator<Item = &'a Path>) -> bool {
    let flag = word.trim_start_matches('-').split('=').next();
    let is_for = |spec: &ToolSpec| {
        [&spec.command]
            .into_iter()
            .chain(&spec.extra_flags)
            .any(|option| Some(option.flag) == flag)
    };
    !tool_specs().any(is_for)
        || programs
            .filter_map(Language::of)
            .flat_map(|language| language.tools)
            .any(|spec| is_for(spec))
}

/// Tries each dialect in turn. If none works, the first one's message is the one to show.
fn first_that_compiles<D, T>(
    dialects: impl IntoIterator<Item = D>,
    mut compile: impl FnMut(D) -> BuildResult<T>,
) -> BuildResult<T> {
    let mut first_message = None;
    for dialect in dialects {
        match compile(dialect) {
            Err(BuildError::Rejected(message)) => drop(first_message.get_or_insert(message)),
            settled => return settled,
        }
    }
    Err(BuildError::Rejected(first_message.unwrap_or_default()))
}

/// For a part that a program can do without, such as its host.
fn optional<T>(built: BuildResult<T>) -> BuildResult<Option<T>> {
    match built {
        Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) => {
            log::debug!("going on without a part that does not compile: {message}");
            Ok(None)
        }
        other => other.map(Some),
    }
}
