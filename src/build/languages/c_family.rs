//! C and C++.

use std::path::Path;

use super::{Language, first_that_compiles, optional};
use crate::build::cache::{self, BuildDir};
use crate::build::toolchain::{Tool, ToolOption, ToolSpec};
use crate::build::{BuildError, BuildOptions, BuildResult, Source};
use crate::exec::Launch;

pub(super) static C: Language = Language { extensions: &["c"], line_comment: "//", tools: &[&CC], build: build_c };
pub(super) static CPP: Language =
    Language { extensions: &["cpp", "cc", "cxx", "c++"], line_comment: "//", tools: &[&CXX], build: build_cpp };

static CC: ToolSpec = ToolSpec {
    command: ToolOption { flag: "cc", help: "The C compiler", default: Some("gcc") },
    extra_flags: Some(ToolOption { flag: "cflags", help: "More flags for the C compiler, after ours", default: None }),
    remedy: "`apt install gcc`",
    version: &["--version"],
};
static CXX: ToolSpec = ToolSpec {
    command: ToolOption { flag: "cxx", help: "The C++ compiler", default: Some("g++") },
    extra_flags: Some(ToolOption {
        flag: "cxxflags",
        help: "More flags for the C++ compiler, after ours",
        default: None,
    }),
    remedy: "`apt install g++`",
    version: &["--version"],
};

const FORK_SERVER: &str = include_str!("../hosts/fork_server.c");

fn build_c(source: &Source, options: &BuildOptions) -> BuildResult<Launch> {
    let as_c = build(source, &*options.tools.find(&CC)?, "main.c", &["-std=gnu11"], options);
    // Some files called .c are C++.
    if matches!(as_c, Err(BuildError::Rejected(_))) && options.tools.find(&CXX).is_ok() {
        let as_cpp = build_cpp(source, options);
        let looks_like_cpp = source.text.contains("using namespace") || source.text.contains("std::");
        if as_cpp.is_ok() || looks_like_cpp {
            return as_cpp;
        }
    }
    as_c
}

fn build_cpp(source: &Source, options: &BuildOptions) -> BuildResult<Launch> {
    // A global called `visit` or `size` compiles only before C++17, and `gets` only before C++14.
    build(
        source,
        &*options.tools.find(&CXX)?,
        "main.cpp",
        &["-std=gnu++17", "-std=gnu++14", "-std=gnu++20", "-std=gnu++11"],
        options,
    )
}

fn build(source: &Source, tool: &Tool, file: &str, standards: &[&str], options: &BuildOptions) -> BuildResult<Launch> {
    let folder = cache::built(options, &[&source.text, &tool.identity, file, FORK_SERVER], |dir| {
        let (copy, object) = (dir.write(file, &source.text)?, dir.path("main.o"));
        first_that_compiles(standards, |standard| {
            let mut command = tool.command();
            command.args([standard, "-O2", "-w", "-DONLINE_JUDGE"]).args(&tool.flags);
            dir.compile(command.arg("-c").arg(&copy).arg("-o").arg(&object), &copy, &source.name)
        })?;
        link(dir, tool, &object, &source.name)
    })?;

    let warm = Some(folder.join("warm")).filter(|warm| warm.exists()).map(|warm| vec![warm.into()]);
    Ok(Launch { warm, ..Launch::cold(vec![folder.join("main").into()], options.limits) })
}

/// Links twice, so that the executable which can fail a program holds none of our code. Both are static if they can
/// be, as on judges, which starts twice as fast.
fn link(dir: &BuildDir, tool: &Tool, object: &Path, name: &str) -> BuildResult<()> {
    let link = |objects: &[&Path], executable: &str| {
        first_that_compiles([Some("-static"), None], |linkage| {
            let mut command = tool.command();
            command.args(objects).args(linkage).args(["-pthread", "-lm"]).args(&tool.flags);
            dir.compile(command.arg("-o").arg(dir.path(executable)), object, name)
        })
    };
    link(&[object], "main")?;
    let (server, server_object) = (dir.write("fork_server.c", FORK_SERVER)?, dir.path("fork_server.o"));
    let mut command = tool.command();
    command.args(["-O2", "-w", "-x", "c", "-c"]).arg(&server).arg("-o").arg(&server_object);
    // If this fails, the program runs cold.
    optional(dir.compile(&mut command, &server, name).and_then(|()| link(&[object, &server_object], "warm"))).map(drop)
}
