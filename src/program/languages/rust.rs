//! Rust.

use anyhow::Result;

use super::first_that_compiles;
use crate::program::cache::{self, Compiled};
use crate::program::protocol::{Launch, Limits};
use crate::program::source::Source;
use crate::program::toolchain::{Kind, Toolchains};

pub(super) fn build(source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
    let rustc = tools.find(Kind::Rustc)?;
    let folder = cache::built(&[&source.text, &rustc.identity], |workshop| {
        let copy = workshop.write("main.rs", &source.text)?;
        first_that_compiles(["2021", "2024", "2018"], |edition| {
            let mut command = rustc.command();
            // It refuses an option that is given twice.
            let chosen = |option: &str| rustc.words.iter().any(|word| word.to_string_lossy().contains(option));
            command.args(["--edition", edition].iter().filter(|_| !chosen("--edition")));
            command.args((!chosen("opt-level")).then_some("-Copt-level=3")).args(["-Awarnings", "-Cstrip=debuginfo"]);
            workshop.compile(command.arg(&copy).arg("-o").arg(workshop.path("main")), &copy, &source.name)
        })
    })?;
    Ok(folder.map(|folder| Launch { plain: vec![folder.join("main").into()], warm: None, limits }))
}
