//! From a source to something that can be started.

mod access;
mod cache;
mod cache_size;
mod for_judge;
mod inputs;
mod languages;
pub mod lexer;
mod project;
mod shims;
mod signs;
mod source;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub use cache_size::Leases;
pub use for_judge::{Converted, Standards, for_judge};
pub use inputs::{NamedFiles, OtherInputs};
pub use languages::{Form, Language, extensions, flag_applies_to, tool_specs};
pub use project::imports::USUAL_MODULES;
pub use project::{Files, Finder, Project, is_part_name};
pub use signs::reads_input;
pub use source::Source;
pub use toolchain::{ToolOption, Toolchains, words};

use crate::exec::{Launch, Limits};

pub const USUAL_CACHE_SIZE: u64 = 1 << 30;

/// What the user chose for all programs.
#[derive(Clone)]
pub struct BuildOptions {
    pub tools: Arc<Toolchains>,
    /// A folder to build in, in place of the user's cache.
    pub cache: Option<PathBuf>,
    /// The most bytes in the user's cache.
    pub cache_size: u64,
    /// What is built with these options stays in that cache for as long as they, or a copy of them, exist.
    pub leases: Arc<Leases>,
    pub limits: Limits,
    /// No program gets a host.
    pub cold: bool,
    /// Commands and executables answer puzzle after puzzle.
    pub batch: bool,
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
    /// The files that its compiler read, apart from the toolchain's own.
    pub headers: Vec<PathBuf>,
    /// A command that builds it alike, with `FILE` for its sources. Only C and C++ have one.
    pub build_command: Option<String>,
}

impl From<Launch> for Executable {
    fn from(launch: Launch) -> Executable {
        Executable {
            launch,
            warnings: Vec::new(),
            chosen_main: None,
            compiled_text: None,
            headers: Vec::new(),
            build_command: None,
        }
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
