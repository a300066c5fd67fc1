//! Building C and C++ with the sanitizers, which report undefined behavior.

use std::fs;
use std::path::PathBuf;

use anyhow::anyhow;

use super::compiler::Compiler;
use super::plain;
use crate::compile::cache::{self, BuildDir};
use crate::compile::languages::{first_that_compiles, native, optional};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable};
use crate::exec::{Launch, Limits};

const FLAGS: [&str; 8] = [
    "-Og",
    "-g1",
    "-fsanitize=address,undefined",
    // These two find nothing in a contest program, and they are slow to compile.
    "-fno-sanitize=vptr,alignment",
    "-fno-sanitize-recover=all",
    // The sanitizers call the C library, and would jump into a variable that has the name of a function, such as `pipe`.
    "-fvisibility=hidden",
    "-D_GLIBCXX_ASSERTIONS",
    "-pthread",
];
/// A leak is no fault on a judge, and the library's failed assertions abort with no stack unless the sanitizer steps in.
const SETTINGS: &str =
    "detect_leaks=0:handle_abort=1:allocator_may_return_null=1:alloc_dealloc_mismatch=0";
/// What a sanitizer calls the source in its reports.
const SOURCE_NAME: &str = "/pipefuzz/source";
/// Sanitizers make a program this many times slower and larger.
const COST: u32 = 4;

pub(super) fn build(compiler: &Compiler, standards: &[&str]) -> BuildResult<Executable> {
    let options = compiler.options;
    let ingredients = [
        &compiler.source.fingerprint(),
        &compiler.tool.identity,
        compiler.file,
        native::HOST,
        &FLAGS.concat(),
    ];
    let built = cache::built(options, &ingredients, |dir| {
        let objects = compile(compiler, dir, standards)?;
        link(compiler, dir, &objects, &native::plain())?;
        // The sanitizers take longer to start than most cases do, and a fork saves that.
        if let Some(host) = native::host(compiler.tool, options)? {
            optional(link(
                compiler,
                dir,
                &[&[host], &objects[..]].concat(),
                native::WARM,
            ))?;
        }
        for object in objects {
            drop(fs::remove_file(dir.path("").join(object)));
        }
        Ok(())
    });
    if let Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) = &built {
        // If it compiles without them, the sanitizers are what is missing.
        let options = &BuildOptions {
            sanitize: false,
            ..options.clone()
        };
        plain::build(
            &Compiler {
                options,
                ..*compiler
            },
            standards,
        )?;
        let cause = message.lines().next().unwrap_or_default();
        return Err(anyhow!("the compiler's sanitizers do not work: {cause}").into());
    }
    let folder = built?;
    let limits = Limits {
        time: options.limits.time * COST,
        memory: options.limits.memory * u64::from(COST),
    };
    let settings = format!("{SETTINGS}:hard_rss_limit_mb={}", (2 * limits.memory) >> 20);
    let launch = Launch {
        env: vec![("ASAN_OPTIONS".into(), settings)],
        source_copy: Some(SOURCE_NAME.into()),
        maps_all_memory: true,
        ..native::launch(&folder, limits)
    };
    Ok(Executable {
        headers: compiler.users_headers(&folder),
        ..launch.into()
    })
}

/// Returns the object files.
fn compile(compiler: &Compiler, dir: &BuildDir, standards: &[&str]) -> BuildResult<Vec<PathBuf>> {
    let text = format!("#line 1 \"{SOURCE_NAME}\"\n{}", compiler.source.text);
    let copy = compiler.write_source(dir, &text)?;
    first_that_compiles(standards, |&standard| {
        let flags = [&[standard, "-w"][..], &FLAGS].concat();
        let mut command = compiler.command(dir, &flags);
        if standard == standards[0] {
            compiler.add_precompiled(&mut command, dir, &flags);
        }
        compiler.compile_main(dir, command, &copy)?;
        let mut objects = vec![dir.argument("main.o")];
        objects.extend(compiler.compile_units(dir, &flags, &copy)?);
        Ok(objects)
    })
}

fn link(
    compiler: &Compiler,
    dir: &BuildDir,
    objects: &[PathBuf],
    executable: &str,
) -> BuildResult<String> {
    // Gold takes a fraction of the usual linker's time over the sanitizers' libraries.
    first_that_compiles([Some("-fuse-ld=gold"), None], |linker| {
        let mut command = dir.command(compiler.tool);
        command
            .args(FLAGS)
            .args(linker)
            .args(native::stack_flag(compiler.options.limits, false))
            .args(objects)
            .arg("-lm")
            .args(&compiler.tool.flags)
            .arg("-o")
            .arg(dir.argument(executable));
        dir.compile(&mut command, &dir.argument("main.o"), &compiler.source.name)
    })
}
