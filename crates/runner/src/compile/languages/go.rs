//! Go.

use std::path::Path;

use super::{Allowance, Form, Language, native};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache};

pub(super) static GO: Language = Language {
    extensions: &["go"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("package main\nfunc main() {}"),
    tools: &[&COMPILER],
    build,
};

static COMPILER: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "go",
        help: "The Go toolchain",
        default: Some("go"),
    },
    extra_flags: None,
    remedy: "`apt install golang-go`",
    version: &["version"],
    home: Home::Printed(&["env", "GOROOT"]),
};

const ALLOWANCE: Allowance = Allowance {
    time: (1, 2),
    memory: (1, 512),
};
/// No setting of the user's, no download and no C compiler has a part in the build.
const ENVIRONMENT: [(&str, &str); 6] = [
    ("GOENV", "off"),
    ("GOFLAGS", ""),
    ("GO111MODULE", "off"),
    ("GOTOOLCHAIN", "local"),
    ("GOPROXY", "off"),
    ("CGO_ENABLED", "0"),
];

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let go = options.tools.find(&COMPILER)?;
    let folder = cache::built(options, &[&source.text, &go.identity], |dir| {
        dir.write("main.go", &source.text)?;
        let mut command = go.command();
        // Without a cache of its own, it compiles the standard library each time.
        command
            .envs(ENVIRONMENT)
            .env("GOCACHE", dir.shared_folder("go")?)
            .current_dir(dir.path(""));
        command.args([
            "build",
            "-p",
            "4",
            "-trimpath",
            "-o",
            &native::plain(),
            "main.go",
        ]);
        dir.compile(&mut command, &Path::new(".").join("main.go"), &source.name)
    })?;
    Ok(native::launch(&folder, ALLOWANCE.limits(options)).into())
}
