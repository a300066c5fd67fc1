//! Go.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use pipefuzz_common::escape::visible;

use super::{Allowance, Form, Language, native};
use crate::compile::toolchain::{Home, ToolOption, ToolSpec};
use crate::compile::{BuildError, BuildOptions, BuildResult, Executable, Source, cache, project};

pub(super) static GO: Language = Language {
    extensions: &["go"],
    line_comment: "//",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::StartsAt("main"),
    empty_program: Some("package main\nfunc main() {}"),
    tools: &[&COMPILER],
    gather: project::go::gather,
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
const ENVIRONMENT: [(&str, &str); 7] = [
    ("GOENV", "off"),
    ("GOFLAGS", ""),
    ("GOWORK", "off"),
    ("GOSUMDB", "off"),
    ("GOTOOLCHAIN", "local"),
    ("GOPROXY", "off"),
    ("CGO_ENABLED", "0"),
];

/// Go says one of these if a dependency is not on this machine, or not in the module's lists.
const NOT_DOWNLOADED: [&str; 5] = [
    "GOPROXY=off",
    "missing go.sum entry",
    "no required module provides",
    "updates to go.mod needed",
    "cannot find module providing",
];

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let go = options.tools.find(&COMPILER)?;
    let manifest = manifest_of(source);
    let built = cache::built(options, &[&source.fingerprint(), &go.identity], |dir| {
        let copy = dir.path(&dir.write_source(source, "main.go", &source.text)?);
        let in_folder = |file: &Path| Path::new(".").join(file.file_name().unwrap_or_default());
        let mut command = go.command();
        command
            .envs(ENVIRONMENT)
            .current_dir(copy.parent().unwrap_or(&copy));
        // Without a cache of its own, it compiles the standard library each time.
        command.env("GOCACHE", dir.shared_folder("go")?);
        command.env("GO111MODULE", if manifest.is_some() { "on" } else { "off" });
        if manifest.is_some() {
            command
                .env("GOMODCACHE", downloads())
                .env("GOFLAGS", "-buildvcs=false");
            dir.let_compiler_read(downloads());
        }
        command
            .args(["build", "-p", "4", "-trimpath", "-o"])
            .arg(dir.path(&native::plain()));
        // Go picks a package's files by their names and their build tags.
        if source.units().next().is_some() {
            command.arg(".");
        } else {
            command.arg(in_folder(&copy));
        }
        dir.compile(&mut command, &in_folder(&copy), &source.name)
    });
    let folder = built.map_err(|error| blame(error, source, manifest))?;
    Ok(native::launch(&folder, ALLOWANCE.limits(options)).into())
}

/// The path of its module's `go.mod` in the project.
fn manifest_of(source: &Source) -> Option<&str> {
    let project = source.project.as_ref()?;
    let mut paths = project.parts.iter().map(|part| part.path.as_str());
    paths.rfind(|path| {
        path.strip_suffix(project::go::MANIFEST)
            .is_some_and(|folder| project.main.starts_with(folder))
    })
}

fn downloads() -> PathBuf {
    let first_path = env::var_os("GOPATH").and_then(|paths| env::split_paths(&paths).next());
    let top = first_path.unwrap_or_else(|| env::home_dir().unwrap_or_default().join("go"));
    env::var_os("GOMODCACHE").map_or(top.join("pkg/mod"), PathBuf::from)
}

/// A module is not at fault for what this machine lacks.
fn blame(error: BuildError, source: &Source, manifest: Option<&str>) -> BuildError {
    let Some(manifest) = manifest else {
        return error;
    };
    let message = match &error {
        BuildError::Rejected(message) => message.clone(),
        // Go asks to write among its downloads only if it lacks one.
        BuildError::Failed(error)
            if error.to_string().contains(&*downloads().to_string_lossy()) =>
        {
            NOT_DOWNLOADED[0].into()
        }
        _ => return error,
    };
    if NOT_DOWNLOADED.iter().any(|sign| message.contains(sign)) {
        let file = source.shown_root() + manifest;
        let file = visible(file.as_bytes(), false);
        return anyhow!("a dependency is not on this machine. Get it with `go mod download`, or `go mod tidy`, in the folder of {file}.").into();
    }
    if message.contains("requires go")
        || message.contains("invalid go version")
        || message.contains("module requires Go")
    {
        return anyhow!("it needs a newer Go; name one with --go.\n{message}").into();
    }
    error
}
