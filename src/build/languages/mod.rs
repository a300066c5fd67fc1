//! How each language is compiled and started. A language is a file here and an entry in [`ALL`].

mod c_family;
mod java;
mod javascript;
mod python;
mod rust;

use std::path::Path;
use std::time::Duration;

use super::toolchain::ToolSpec;
use super::{BuildError, BuildOptions, BuildResult, Executable, Source};
use crate::exec::Limits;

static ALL: &[&Language] =
    &[&c_family::C, &c_family::CPP, &python::PYTHON, &java::JAVA, &javascript::JAVASCRIPT, &rust::RUST];

pub(crate) struct Language {
    /// The usual one comes first.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) line_comment: &'static str,
    pub(crate) has_sanitizers: bool,
    /// The tools that it may need. Each gets a flag.
    tools: &'static [&'static ToolSpec],
    build: fn(&Source, &BuildOptions) -> BuildResult<Executable>,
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
        if options.exact_limits { options.limits } else { allowed }
    }
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        ALL.iter().copied().find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub(crate) fn build(&self, source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
        let mut built = (self.build)(source, options)?;
        built.launch.warm.take_if(|_| options.cold);
        Ok(built)
    }
}

/// The usual extension of each language, as a list in words.
pub(crate) fn extensions() -> String {
    let all: Vec<String> = ALL.iter().map(|language| format!(".{}", language.extensions[0])).collect();
    format!("{} or {}", all[..all.len() - 1].join(", "), all[all.len() - 1])
}

pub(crate) fn tool_specs() -> impl Iterator<Item = &'static ToolSpec> {
    let mut seen = std::collections::HashSet::new();
    ALL.iter().flat_map(|language| language.tools).copied().filter(move |spec| seen.insert(spec.command.flag))
}

/// Whether a word such as `--cc=clang` can matter to any of these programs. One that names no tool always can.
pub(crate) fn concerns<'a>(word: &str, programs: impl Iterator<Item = &'a Path>) -> bool {
    let flag = word.trim_start_matches('-').split('=').next();
    let is_for =
        |spec: &ToolSpec| [&spec.command].into_iter().chain(&spec.extra_flags).any(|option| Some(option.flag) == flag);
    !tool_specs().any(is_for)
        || programs.filter_map(Language::of).flat_map(|language| language.tools).any(|spec| is_for(spec))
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
        Err(BuildError::Rejected(message)) => {
            log::debug!("going on without a part that does not compile: {message}");
            Ok(None)
        }
        other => other.map(Some),
    }
}
