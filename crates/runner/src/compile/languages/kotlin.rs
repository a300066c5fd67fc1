//! Kotlin, on the JVM.

use std::{env, fs};

use super::jvm::{self, JAVAC, RUNTIME};
use super::{Form, Language, jar};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};

pub(super) static KOTLIN: Language = Language {
    extensions: &["kt"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("fun main() {}"),
    tools: &[&KOTLINC, &JAVAC, &RUNTIME],
    gather: project::by_name::gather,
    build,
};

static KOTLINC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "kotlinc",
        help: "The Kotlin compiler",
        default: Some("kotlinc"),
    },
    extra_flags: None,
    remedy: "`micromamba install kotlin`",
    // Asking for its version takes seconds, so its file stands for that.
    version: &[],
    home: Home::ByPath,
};

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let kotlinc = options.tools.find(&KOTLINC)?;
    let java = options.tools.find(&RUNTIME)?;
    let folder = cache::built(
        options,
        &[&source.fingerprint(), &kotlinc.identity],
        |dir| {
            let copy = dir.write_source(source, "Main.kt", &source.text)?;
            let mut command = kotlinc.command();
            // The compiler is a script that starts the JVM. Conda's build finds it by a variable.
            command
                .env("JAVACMD", &java.words[0])
                .envs(env::var_os("CONDA_PREFIX").map(|prefix| ("CONDA_PREFIX", prefix)));
            if cfg!(unix) {
                command.args([
                    "-J-XX:-UsePerfData",
                    "-J-XX:TieredStopAtLevel=1",
                    "-J-XX:+UseSerialGC",
                ]);
                command.arg(format!("-J-Djava.io.tmpdir={}", dir.path("").display()));
            }
            // Each of these would generate code every time that a class is loaded.
            command.args([
                "-Xstring-concat=inline",
                "-Xlambdas=class",
                "-Xsam-conversions=class",
                "-nowarn",
            ]);
            command
                .current_dir(dir.path(""))
                .args(["-include-runtime", "-d", "main.jar", &copy]);
            command.args(source.units().map(|unit| unit.copy_name()));
            dir.compile(&mut command, copy.as_ref(), &source.name)
        },
    )?;
    let jar = folder.join("main.jar");
    let main_class = jar::main_class(&fs::read(&jar).unwrap_or_default(), &source.name)?;
    Ok(jvm::launch(&jar, &main_class, options)?.into())
}
