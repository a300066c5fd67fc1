//! Pascal, with Free Pascal.

use std::path::Path;

use super::{Form, Language, first_that_compiles, native, optional};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};
use crate::exec::Launch;

pub(super) static PASCAL: Language = Language {
    extensions: &["pas", "pp"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::Script,
    empty_program: Some("begin end."),
    tools: &[&FPC],
    gather: project::imports::gather_pascal,
    build,
};

static FPC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "fpc",
        help: "The Pascal compiler",
        default: Some("fpc"),
    },
    extra_flags: None,
    remedy: "`apt install fp-compiler`",
    version: &["-iV"],
    home: Home::ByPath,
};

const HOST: &str = include_str!("../hosts/pipefuzz_host.pas");
/// The compiler refuses more.
const LARGEST_STACK: u64 = 63 << 20;

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let fpc = options.tools.find(&FPC)?;
    // It matters on Windows. Baekjoon's check on the stack is left out, since that allows only a few megabytes.
    let stack = format!("-Cs{}", options.limits.stack().min(LARGEST_STACK));
    let modes: &[&str] = if options.standards.is_some() {
        &["-Mfpc"]
    } else {
        &["-Mfpc", "-Mobjfpc", "-Mdelphi"]
    };
    let folder = cache::built(
        options,
        &[
            &source.fingerprint(),
            &fpc.identity,
            HOST,
            &stack,
            &modes.concat(),
        ],
        |dir| {
            dir.write_source(source, "main.pas", &source.text)?;
            dir.write("main.pas", &source.text)?;
            let compile = |mode: &str, more: &[&str], executable: &str| {
                let mut command = fpc.command();
                command.current_dir(dir.path("")).args([
                    "-l-",
                    "-v0e",
                    "-O2",
                    "-Co",
                    "-Ci",
                    "-dONLINE_JUDGE",
                    "-dBOJ",
                ]);
                command.arg(format!("-Fu{}", project::COPIES));
                command
                    .args([mode, &stack])
                    .args(more)
                    .args([&format!("-o{executable}"), "main.pas"]);
                dir.compile(&mut command, Path::new("main.pas"), &source.name)
            };
            let mode = first_that_compiles(modes.iter().copied(), |mode| {
                compile(mode, &[], &native::plain()).map(|_| mode)
            })?;
            if cfg!(target_os = "linux") {
                dir.write("pipefuzz_host.pas", HOST)?;
                optional(compile(mode, &["-Fapipefuzz_host"], native::WARM))?;
            }
            Ok(())
        },
    )?;
    Ok(Launch {
        has_raw_memory: true,
        ..native::launch(&folder, options.limits)
    }
    .into())
}
