//! Building C and C++ as a judge does, and once more with the host in it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use pipefuzz_common::shell::quoted;

use super::compiler::{Compiler, DEFINES};
use super::warnings::{TELLING, warning};
use crate::compile::cache::{self, BuildDir};
use crate::compile::languages::{first_that_compiles, native, optional};
use crate::compile::{BuildResult, Executable, project};
use crate::exec::{self, Launch, Limits};

const OWN_STACK: &str = include_str!("own_stack.c");
/// The build holds a file of this name if `main` runs on the stack that own_stack.c makes.
const OWN_STACK_MARK: &str = "own-stack";
/// It holds the flag for the standard that the source compiled under.
const STANDARD_FILE: &str = "standard";
const WARNINGS_FILE: &str = "warnings.txt";
/// It holds the source's own lines that the preprocessor kept.
const KEPT_LINES_FILE: &str = "main.i";

pub(super) fn build(compiler: &Compiler, standards: &[&str]) -> BuildResult<Executable> {
    let limits = compiler.options.limits;
    let stack = native::stack_flag(limits, false);
    let own_stack = own_stack_flag(limits);
    let ingredients = [
        &compiler.source.fingerprint(),
        &compiler.tool.identity,
        compiler.file,
        STANDARD_FILE,
        native::HOST,
        stack.as_deref().unwrap_or_default(),
        own_stack.as_deref().unwrap_or_default(),
        &standards.concat(),
    ];
    let folder = cache::built(compiler.options, &ingredients, |dir| {
        let units = compile(compiler, dir, standards)?;
        link_both(compiler, dir, &units, own_stack.as_deref())
    })?;
    let read = |name: &str| fs::read_to_string(folder.join(name)).ok();
    let warnings = read(WARNINGS_FILE).unwrap_or_default();
    Ok(Executable {
        launch: Launch {
            // A host keeps the system's short stack, which may then be why a warm run fails.
            has_raw_memory: own_stack.is_none(),
            has_own_stack: stack.is_some() || folder.join(OWN_STACK_MARK).exists(),
            ..native::launch(&folder, limits)
        },
        chosen_main: None,
        warnings: warnings.lines().filter_map(warning).collect(),
        compiled_text: read(KEPT_LINES_FILE),
        headers: compiler.users_headers(&folder),
        build_command: read(STANDARD_FILE).map(|standard| build_command(compiler, &standard)),
    })
}

/// Makes `main.o` under the first standard that takes the program, and returns the object files of its other sources.
fn compile(compiler: &Compiler, dir: &BuildDir, standards: &[&str]) -> BuildResult<Vec<PathBuf>> {
    let text = &compiler.source.text;
    let copy = compiler.write_source(dir, text)?;
    let (flags, message, units) = first_that_compiles(standards, |&standard| {
        dir.write(STANDARD_FILE, standard)?;
        let flags = [standard, "-O2"];
        let mut command = compiler.command(dir, &flags);
        if standard == standards[0] {
            compiler.add_precompiled(&mut command, dir, &flags);
        }
        command
            .args(TELLING.map(|name| format!("-W{name}")))
            .arg("-Wno-error");
        let message = compiler.compile_main(dir, command, &copy)?;
        Ok((flags, message, compiler.compile_units(dir, &flags, &copy)?))
    })?;
    dir.write(
        WARNINGS_FILE,
        message.replace(&format!("{}:", copy.display()), "line "),
    )?;
    // Only a hint about a file that the program opens needs this, and it costs a run of the preprocessor.
    if text.contains("#if") && [".txt", ".in"].iter().any(|end| text.contains(end)) {
        let mut command = compiler.command(dir, &flags);
        command
            .arg("-E")
            .arg(&copy)
            .arg("-o")
            .arg(dir.argument(KEPT_LINES_FILE));
        dir.compile(&mut command, &copy, &compiler.source.name)?;
        let output = fs::read(dir.path(KEPT_LINES_FILE)).unwrap_or_default();
        dir.write(
            KEPT_LINES_FILE,
            own_lines(&String::from_utf8_lossy(&output), &copy),
        )?;
    }
    drop(fs::remove_file(dir.path("main.d")));
    Ok(units)
}

fn link_both(
    compiler: &Compiler,
    dir: &BuildDir,
    units: &[PathBuf],
    own_stack: Option<&str>,
) -> BuildResult<()> {
    let object = dir.argument("main.o");
    let link_with_units = |first: &[&OsStr], executable: &str| {
        let mut inputs: Vec<OsString> = first.iter().map(Into::into).collect();
        inputs.extend(units.iter().map(Into::into));
        link(compiler, dir, &inputs, executable)
    };
    let mut is_linked = false;
    if let Some(size) = own_stack {
        dir.write("own_stack.c", OWN_STACK)?;
        let wrapper = dir.argument("own_stack.c");
        let inputs = [
            object.as_ref(),
            wrapper.as_ref(),
            size.as_ref(),
            "-Wl,--wrap=main".as_ref(),
        ];
        is_linked = optional(link_with_units(&inputs, &native::plain()))?.is_some();
    }
    if is_linked {
        dir.write(OWN_STACK_MARK, "")?;
    } else {
        link_with_units(&[object.as_ref()], &native::plain())?;
    }
    if let Some(host) = native::host(compiler.tool, compiler.options)? {
        // The host comes first, since Apple's linker starts initializers in this order.
        optional(link_with_units(
            &[host.as_ref(), object.as_ref()],
            native::WARM,
        ))?;
    }
    Ok(())
}

/// It is static if it can be, as on judges, which starts twice as fast.
fn link(
    compiler: &Compiler,
    dir: &BuildDir,
    inputs: &[OsString],
    executable: &str,
) -> BuildResult<String> {
    let linkages = [Some("-static"), None]
        .into_iter()
        .skip(usize::from(cfg!(target_os = "macos")));
    first_that_compiles(linkages, |linkage| {
        let mut command = dir.command(compiler.tool);
        command
            .args(inputs)
            .args(linkage)
            .args(native::stack_flag(compiler.options.limits, false))
            .args(["-pthread", "-lm"])
            .args(&compiler.tool.flags)
            .arg("-o")
            .arg(dir.argument(executable));
        dir.compile(&mut command, &dir.argument("main.o"), &compiler.source.name)
    })
}

/// A single file is called `FILE`. A project's files have their paths in its folder.
fn build_command(compiler: &Compiler, standard: &str) -> String {
    let name = if compiler.file.ends_with(".c") {
        "gcc"
    } else {
        "g++"
    };
    let mut words: Vec<String> = [name, standard, "-O2", "-static"].map(String::from).into();
    words.extend(DEFINES.map(String::from));
    words.extend(compiler.tool.flags.iter().cloned());
    match &compiler.source.project {
        Some(project) => {
            for folder in project::c_family::folders_with_headers(project) {
                words.push(quoted(&format!("-I./{folder}")));
            }
            let units = compiler.source.units().map(|unit| &unit.path);
            for path in [&project.main].into_iter().chain(units) {
                words.push(quoted(&format!("./{path}")));
            }
        }
        None => words.push("FILE".into()),
    }
    words.push("-lm".into());
    words.join(" ")
}

/// The size for own_stack.c, if the system would give a program less stack than a judge does.
fn own_stack_flag(limits: Limits) -> Option<String> {
    let hard = exec::hard_limits();
    let is_short = hard.address_space.is_none() && hard.stack_for(limits) < limits.stack();
    (cfg!(target_os = "linux") && is_short).then(|| format!("-DSTACK_SIZE={}", limits.stack()))
}

/// The lines of the preprocessor's output that come from `file`.
fn own_lines(output: &str, file: &Path) -> String {
    let marker = format!("\"{}\"", file.display());
    let mut is_own = false;
    let keep = |line: &&str| {
        is_own = if line.starts_with("# ") {
            line.contains(&marker)
        } else {
            is_own
        };
        is_own && !line.starts_with("# ")
    };
    output.lines().filter(keep).collect::<Vec<_>>().join("\n")
}
