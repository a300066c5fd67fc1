//! How each language is compiled and started. A language is a file here and an entry in [`ALL`].

mod c_family;
mod java;
mod javascript;
mod python;
mod rust;

use std::path::Path;

use super::toolchain::ToolSpec;
use super::{BuildError, BuildOptions, BuildResult, Source};
use crate::exec::Launch;

static ALL: &[&Language] =
    &[&c_family::C, &c_family::CPP, &python::PYTHON, &java::JAVA, &javascript::JAVASCRIPT, &rust::RUST];

pub(crate) struct Language {
    /// The usual one comes first.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) line_comment: &'static str,
    /// The tools that get flags on its account.
    tools: &'static [&'static ToolSpec],
    build: fn(&Source, &BuildOptions) -> BuildResult<Launch>,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        ALL.iter().copied().find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub(crate) fn build(&self, source: &Source, options: &BuildOptions) -> BuildResult<Launch> {
        let launch = (self.build)(source, options)?;
        Ok(Launch { warm: launch.warm.filter(|_| !options.cold), ..launch })
    }
}

/// The usual extension of each language, as a list in words.
pub(crate) fn extensions() -> String {
    let all: Vec<String> = ALL.iter().map(|language| format!(".{}", language.extensions[0])).collect();
    format!("{} or {}", all[..all.len() - 1].join(", "), all[all.len() - 1])
}

pub(crate) fn tool_specs() -> impl Iterator<Item = &'static ToolSpec> {
    ALL.iter().flat_map(|language| language.tools).copied()
}

/// Tries each dialect in turn. If none works, the first one's message is the one to show.
fn first_that_compiles<D>(
    dialects: impl IntoIterator<Item = D>,
    mut compile: impl FnMut(D) -> BuildResult<()>,
) -> BuildResult<()> {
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
