//! Rust.

use super::c_family::CC;
use super::cargo::Target;
use super::{Allowance, Form, Language, first_that_compiles, native, optional};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};
use crate::exec::Launch;

pub(super) static RUST: Language = Language {
    extensions: &["rs"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("fn main() {}"),
    tools: &[&RUSTC],
    gather: project::cargo::gather,
    build,
};

static RUSTC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "rustc",
        help: "The Rust compiler",
        default: Some("rustc"),
    },
    extra_flags: None,
    remedy: "rustup",
    version: &["-vV"],
    home: Home::Printed(&["--print", "sysroot"]),
};

const ALLOWANCE: Allowance = Allowance {
    time: (1, 0),
    memory: (1, 16),
};

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let rustc = options.tools.find(&RUSTC)?;
    let limits = ALLOWANCE.limits(options);
    let stack = native::stack_flag(limits, rustc.identity.contains("-msvc"))
        .map(|flag| format!("-Clink-arg={flag}"));
    let editions = options
        .standards
        .map_or(vec!["2021", "2024", "2018", "2015"], |only| {
            vec![only.rust_edition]
        });
    let ingredients = [
        &source.fingerprint(),
        &rustc.identity,
        native::HOST,
        stack.as_deref().unwrap_or_default(),
        &editions.concat(),
    ];
    // Rust links with the C compiler. Without one the program runs cold.
    let cc = options.tools.find(&CC).ok();
    let folder = cache::built(options, &ingredients, |dir| {
        let mut warm_flags = Vec::new();
        if let Some(cc) = cc
            && let Some(host) = native::host(&cc, options)?
        {
            let linked = format!("-Clink-arg={}", host.display());
            // A static executable has fewer pages to copy at each fork.
            warm_flags.push(vec![linked.clone(), "-Ctarget-feature=+crt-static".into()]);
            warm_flags.push(vec![linked]);
        }
        if let Some(target) = source.project.as_deref().and_then(Target::of) {
            return target.build(dir, source, &rustc, stack.as_deref(), &warm_flags);
        }
        let copy = dir.path(&dir.write_source(source, "main.rs", &source.text)?);
        let compile = |edition: &str, more: &[String], executable: &str| {
            let mut command = rustc.command();
            // It refuses an option that is given twice.
            let chosen = |option: &str| {
                rustc
                    .words
                    .iter()
                    .any(|word| word.to_string_lossy().contains(option))
            };
            if !chosen("--edition") {
                command.args(["--edition", edition]);
            }
            if !chosen("opt-level") {
                command.arg("-Copt-level=3");
            }
            command.args(["-Awarnings", "-Cstrip=debuginfo"]);
            if !chosen("--crate-name") {
                command.arg("--crate-name=main");
            }
            dir.compile(
                command
                    .args(&stack)
                    .args(more)
                    .arg(&copy)
                    .arg("-o")
                    .arg(dir.path(executable)),
                &copy,
                &source.name,
            )
        };
        let edition = first_that_compiles(editions.iter().copied(), |edition| {
            compile(edition, &[], &native::plain()).map(|_| edition)
        })?;
        optional(first_that_compiles(&warm_flags, |flags| {
            compile(edition, flags, native::WARM)
        }))
        .map(drop)
    })?;
    Ok(Launch {
        has_own_stack: stack.is_some(),
        ..native::launch(&folder, limits)
    }
    .into())
}
