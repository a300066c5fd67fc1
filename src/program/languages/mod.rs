//! How each language is compiled and started.

mod c_family;
mod java;
mod javascript;
mod python;
mod rust;

use std::path::Path;

use anyhow::Result;

use super::cache::Compiled;
use super::protocol::{Launch, Limits};
use super::source::Source;
use super::toolchain::Toolchains;

pub(super) const EXTENSIONS: &str = ".c, .cpp, .py, .java, .js or .rs";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Cpp,
    Python,
    Java,
    JavaScript,
    Rust,
}

impl Language {
    pub(super) fn of(path: &Path) -> Option<Language> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "py" | "py3" => Language::Python,
            "java" => Language::Java,
            "js" | "cjs" | "mjs" => Language::JavaScript,
            "rs" => Language::Rust,
            _ => return None,
        })
    }

    pub(super) fn line_comment(self) -> &'static str {
        if self == Language::Python { "#" } else { "//" }
    }

    pub(super) fn build(self, source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
        match self {
            Language::C => c_family::build_c(source, tools, limits),
            Language::Cpp => c_family::build_cpp(source, tools, limits),
            Language::Python => python::build(source, tools, limits),
            Language::Java => java::build(source, tools, limits),
            Language::JavaScript => javascript::build(source, tools, limits),
            Language::Rust => rust::build(source, tools, limits),
        }
    }
}

/// Tries each dialect in turn. If none works, the first one's message is the one to show.
fn first_that_compiles<D>(
    dialects: impl IntoIterator<Item = D>,
    mut compile: impl FnMut(D) -> Result<Compiled<()>>,
) -> Result<Compiled<()>> {
    let mut first_message = None;
    for dialect in dialects {
        match compile(dialect)? {
            Ok(()) => return Ok(Ok(())),
            Err(message) => drop(first_message.get_or_insert(message)),
        }
    }
    Ok(Err(first_message.unwrap_or_default()))
}
