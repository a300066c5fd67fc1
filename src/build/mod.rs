//! From a source to something that can be started.

mod cache;
mod languages;
pub(crate) mod lexer;
mod source;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use languages::{Language, extensions, tool_specs};
pub(crate) use source::Source;
pub(crate) use toolchain::{ToolOption, Toolchains, words};

use crate::exec::Limits;

/// What the user chose for all programs.
#[derive(Clone)]
pub(crate) struct BuildOptions {
    pub(crate) tools: Arc<Toolchains>,
    /// A folder to build in, in place of the user's cache.
    pub(crate) cache: Option<PathBuf>,
    pub(crate) limits: Limits,
    /// No program gets a host.
    pub(crate) cold: bool,
}

#[derive(Debug)]
pub(crate) enum BuildError {
    /// The source is at fault, and this is the compiler's message.
    Rejected(String),
    /// The machine or the set-up is at fault.
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> BuildError {
        BuildError::Failed(error)
    }
}

type BuildResult<T> = Result<T, BuildError>;
