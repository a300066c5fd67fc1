//! From a source to something that can be started.

mod access;
mod cache;
mod languages;
pub(crate) mod lexer;
mod source;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use languages::{Form, Language, concerns, extensions, tool_specs};
pub(crate) use source::Source;
pub(crate) use toolchain::{ToolOption, Toolchains, words};

use crate::exec::{Launch, Limits};

/// What the user chose for all programs.
#[derive(Clone)]
pub(crate) struct BuildOptions {
    pub(crate) tools: Arc<Toolchains>,
    /// A folder to build in, in place of the user's cache.
    pub(crate) cache: Option<PathBuf>,
    pub(crate) limits: Limits,
    /// No program gets a host.
    pub(crate) cold: bool,
    /// No language gets an allowance.
    pub(crate) exact_limits: bool,
    /// C and C++ are built with sanitizers.
    pub(crate) sanitize: bool,
    /// Compilers and programs are confined.
    pub(crate) sandbox: bool,
}

/// A source, built.
pub(crate) struct Executable {
    pub(crate) launch: Launch,
    pub(crate) warnings: Vec<CompilerWarning>,
    /// The source without what its preprocessor left out, where that differs and matters.
    pub(crate) compiled_text: Option<String>,
}

impl From<Launch> for Executable {
    fn from(launch: Launch) -> Executable {
        Executable { launch, warnings: Vec::new(), compiled_text: None }
    }
}

#[derive(Clone)]
pub(crate) struct CompilerWarning {
    pub(crate) line: usize,
    pub(crate) message: String,
    /// The compiler often says this of right programs too.
    pub(crate) is_a_guess: bool,
}

#[derive(Debug)]
pub(crate) enum BuildError {
    /// The source is at fault, and this is the compiler's message.
    Rejected(String),
    /// The machine or the set-up is at fault.
    Failed(anyhow::Error),
    /// The cache cannot be written, so another folder may do.
    NoRoom(anyhow::Error),
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> BuildError {
        BuildError::Failed(error)
    }
}

type BuildResult<T> = Result<T, BuildError>;
