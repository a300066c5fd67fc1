//! From a source to something that can be started.

mod access;
mod cache;
mod for_judge;
mod languages;
pub mod lexer;
mod shims;
mod source;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub use for_judge::{Converted, Standards, for_judge};
pub use languages::{Form, Language, extensions, flag_applies_to, tool_specs};
pub use source::Source;
pub use toolchain::{ToolOption, Toolchains, words};

use crate::exec::{Launch, Limits};

/// What the user chose for all programs.
#[derive(Clone)]
pub struct BuildOptions {
    pub tools: Arc<Toolchains>,
    /// A folder to build in, in place of the user's cache.
    pub cache: Option<PathBuf>,
    pub limits: Limits,
    /// No program gets a host.
    pub cold: bool,
    /// No language gets an allowance.
    pub exact_limits: bool,
    /// C and C++ are built with sanitizers.
    pub sanitize: bool,
    pub confinement: Confinement,
    /// Only these are tried, and nothing is forgiven.
    pub standards: Option<Standards>,
}

/// Which programs run in the sandbox, with their compilers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    Nothing,
    /// All but the user's own commands and executables.
    Submissions,
    Everything,
}

/// A source, built.
pub struct Executable {
    pub launch: Launch,
    pub warnings: Vec<CompilerWarning>,
    /// Says which `main` runs, if the source has several.
    pub chosen_main: Option<String>,
    /// The source without what its preprocessor left out, where that differs and matters.
    pub compiled_text: Option<String>,
}

impl From<Launch> for Executable {
    fn from(launch: Launch) -> Executable {
        Executable { launch, warnings: Vec::new(), chosen_main: None, compiled_text: None }
    }
}

#[derive(Clone)]
pub struct CompilerWarning {
    pub line: usize,
    pub message: String,
    /// The compiler often says this of right programs too.
    pub is_a_guess: bool,
}

#[derive(Debug)]
pub enum BuildError {
    /// The source is at fault, and this is the compiler's message.
    Rejected(String),
    /// The source took the compiler to a limit, as this says. Another dialect would take as long, so none is tried.
    OverLimit(String),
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
