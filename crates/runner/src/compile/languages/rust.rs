//! Rust.

use super::c_family::CC;
use super::{Allowance, Form, Language, first_that_compiles, native, optional};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache};
use crate::exec::Launch;

pub(super) static RUST: Language = Language {
    extensions: &["rs"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("fn main() {}"),
    tools: &[&RUSTC],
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
        &source.text,
        &rustc.identity,
        native::HOST,
        stack.as_deref().unwrap_or_default(),
        &editions.concat(),
    ];
    // Rust links with the C compiler. Without one the program runs cold.
    let cc = options.tools.find(&CC).ok();
    let folder = cache::built(options, &ingredients, |dir| {
        let copy = dir.write("main.rs", &source.text)?;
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
        let Some(host) = cc
            .map(|cc| native::host(&cc, options))
            .transpose()?
            .flatten()
        else {
            return Ok(None);
        };
        let flags = [
            format!("-Clink-arg={}", host.display()),
            "-Ctarget-feature=+crt-static".into(),
        ];
        // A static executable has fewer pages to copy at each fork.
        optional(first_that_compiles([&flags[..], &flags[..1]], |flags| {
            compile(edition, flags, native::WARM)
        }))
    })?;
    Ok(Launch {
        has_own_stack: stack.is_some(),
        ..native::launch(&folder, limits)
    }
    .into())
}
