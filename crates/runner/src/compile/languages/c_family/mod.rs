//! C and C++.

mod compiler;
mod plain;
mod precompiled;
mod sanitized;
mod warnings;

use compiler::{Compiler, JUDGES_C};

use super::{Form, Language};
use crate::compile::toolchain::{Home, Tool, ToolOption, ToolSpec};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable, Source, project};

pub(in crate::compile) static C: Language = Language {
    extensions: &["c"],
    line_comment: "//",
    has_sanitizers: true,
    lists_headers: true,
    form: Form::StartsAt("main"),
    empty_program: Some("int main() {}"),
    tools: &[&CC, &CXX],
    gather: project::c_family::gather,
    build: build_c,
};
pub(in crate::compile) static CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++"],
    line_comment: "//",
    has_sanitizers: true,
    lists_headers: true,
    form: Form::StartsAt("main"),
    empty_program: Some("int main() {}"),
    tools: &[&CXX],
    gather: project::c_family::gather,
    build: build_cpp,
};

pub(super) static CC: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "cc",
        help: "The C compiler",
        default: Some("gcc"),
    },
    extra_flags: Some(ToolOption {
        flag: "cflags",
        help: "More flags for the C compiler, after ours",
        default: None,
    }),
    remedy: "`apt install gcc`",
    version: &["--version"],
    home: Home::BehindShim(&["-v"], "COLLECT_GCC="),
};
static CXX: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "cxx",
        help: "The C++ compiler",
        default: Some("g++"),
    },
    extra_flags: Some(ToolOption {
        flag: "cxxflags",
        help: "More flags for the C++ compiler, after ours",
        default: None,
    }),
    remedy: "`apt install g++`",
    version: &["--version"],
    home: Home::BehindShim(&["-v"], "COLLECT_GCC="),
};

fn build_c(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    if let Some(standards) = options.standards {
        return build(
            source,
            &*options.tools.find(&CC)?,
            JUDGES_C,
            &[standards.c],
            options,
        );
    }
    let as_c = build(
        source,
        &*options.tools.find(&CC)?,
        "main.c",
        &["-std=gnu11", "-std=gnu2x"],
        options,
    );
    // Some files called .c are C++.
    if matches!(as_c, Err(BuildError::Rejected(_))) && options.tools.find(&CXX).is_ok() {
        let as_cpp = build_cpp(source, options);
        let looks_like_cpp =
            source.text.contains("using namespace") || source.text.contains("std::");
        if as_cpp.is_ok() || looks_like_cpp {
            return as_cpp;
        }
    }
    as_c
}

fn build_cpp(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    // A global called `visit` or `size` compiles only before C++17, and `gets` only before C++14.
    let usual = vec![
        "-std=gnu++17",
        "-std=gnu++14",
        "-std=gnu++20",
        "-std=gnu++11",
        "-std=gnu++2b",
    ];
    let standards = options
        .standards
        .map_or(usual, |standards| vec![standards.cpp]);
    build(
        source,
        &*options.tools.find(&CXX)?,
        "main.cpp",
        &standards,
        options,
    )
}

fn build(
    source: &Source,
    tool: &Tool,
    file: &str,
    standards: &[&str],
    options: &BuildOptions,
) -> BuildResult<Executable> {
    let compiler = Compiler {
        tool,
        source,
        file,
        options,
    };
    if options.sanitize {
        sanitized::build(&compiler, standards)
    } else {
        plain::build(&compiler, standards)
    }
}
