//! Rust.

use super::{Allowance, Language, first_that_compiles};
use crate::build::cache;
use crate::build::toolchain::{ToolOption, ToolSpec};
use crate::build::{BuildOptions, BuildResult, Executable, Source};
use crate::exec::Launch;

pub(super) static RUST: Language =
    Language { extensions: &["rs"], line_comment: "//", has_sanitizers: false, tools: &[&RUSTC], build };

static RUSTC: ToolSpec = ToolSpec {
    command: ToolOption { flag: "rustc", help: "The Rust compiler", default: Some("rustc") },
    extra_flags: None,
    remedy: "rustup",
    version: &["--version"],
};

const ALLOWANCE: Allowance = Allowance { time: (1, 0), memory: (1, 16) };

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let rustc = options.tools.find(&RUSTC)?;
    let folder = cache::built(options, &[&source.text, &rustc.identity], |dir| {
        let copy = dir.write("main.rs", &source.text)?;
        first_that_compiles(["2021", "2024", "2018", "2015"], |edition| {
            let mut command = rustc.command();
            // It refuses an option that is given twice.
            let chosen = |option: &str| rustc.words.iter().any(|word| word.to_string_lossy().contains(option));
            command.args(["--edition", edition].iter().filter(|_| !chosen("--edition")));
            command.args((!chosen("opt-level")).then_some("-Copt-level=3")).args(["-Awarnings", "-Cstrip=debuginfo"]);
            dir.compile(command.arg(&copy).arg("-o").arg(dir.path("main")), &copy, &source.name)
        })
    })?;
    Ok(Launch::cold(vec![folder.join("main").into()], ALLOWANCE.limits(options)).into())
}
