//! Python.

use std::sync::Arc;

use anyhow::Result;

use super::{Allowance, Form, Language, first_that_compiles};
use crate::compile::toolchain::{Home, Tool, ToolOption, ToolSpec, Toolchains};
use crate::compile::{BuildOptions, BuildResult, Executable, Source, cache, project};
use crate::exec::Launch;

pub(super) static PYTHON: Language = Language {
    extensions: &["py", "py3"],
    line_comment: "#",
    has_sanitizers: false,
    lists_headers: false,
    form: Form::Script,
    empty_program: Some(""),
    tools: &[&INTERPRETER],
    gather: project::imports::gather_python,
    build,
};

static INTERPRETER: ToolSpec = ToolSpec {
    command: ToolOption {
        flag: "python",
        help: "The Python interpreter, such as pypy3",
        default: Some("python3"),
    },
    extra_flags: None,
    remedy: "`apt install python3`",
    version: &["-c", VERSION],
    home: Home::InVersion,
};

/// After the version come the folders that hold its library, and the packages that the user installed.
const VERSION: &str = "import site, sys; print(sys.executable); print(sys.version); \
    print(getattr(sys, 'base_prefix', sys.prefix)); print(site.ENABLE_USER_SITE and site.getusersitepackages())";
const ALLOWANCE: Allowance = Allowance {
    time: (3, 2),
    memory: (2, 32),
};
const PYPY_ALLOWANCE: Allowance = Allowance {
    time: (3, 2),
    memory: (2, 128),
};
const HOST: &str = include_str!("../hosts/python_host.py");
const CHECK: &str = include_str!("../hosts/python_check.py");
/// The build holds a file of this name if the program's result may depend on the hash seed.
const HASHES_MARK: &str = "uses-hashes";

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Executable> {
    let python = interpreter(source, &options.tools)?;
    let allowance = if python.identity.contains("PyPy") {
        PYPY_ALLOWANCE
    } else {
        ALLOWANCE
    };
    let is_python_2 = python
        .identity
        .lines()
        .nth(1)
        .is_some_and(|version| version.starts_with("2."));
    let folder = cache::built(
        options,
        &[&source.fingerprint(), &python.identity, HOST, CHECK],
        |dir| {
            dir.write("pipefuzz_host.py", HOST)?;
            // Our guess at an encoding may be wrong where the file declares one, and Python then knows better.
            let decoded = without_encoding_line(&source.text);
            let mut readings = vec![decoded.as_bytes()];
            if !source.binary.is_empty() {
                readings.push(&source.binary);
            }
            let check = dir.write("pipefuzz_check.py", CHECK)?;
            let said = first_that_compiles(readings, |reading| {
                let copy = dir.path(&dir.write_source(source, "main.py", reading)?);
                let mut command = python.command();
                command.arg("-B").arg(&check).arg(&copy);
                for module in source.units() {
                    command
                        .arg(dir.write(&module.copy_name(), without_encoding_line(module.text()))?);
                }
                dir.compile(&mut command, &copy, &source.name)
            })?;
            if said.contains("pipefuzz: hashes") {
                dir.write(HASHES_MARK, "")?;
            }
            Ok(())
        },
    )?;

    let main = source.copy_name("main.py");
    let mut hosted = vec!["pipefuzz_host.py".to_owned(), main.clone()];
    hosted.extend(source.units().map(|module| module.copy_name()));
    let start = |files: &[String]| {
        let files = files.iter().map(|file| folder.join(file).into_os_string());
        python
            .words
            .iter()
            .cloned()
            .chain(["-B".into()])
            .chain(files)
            .collect()
    };
    let warm = (!is_python_2).then(|| start(&hosted));
    let source_copy = Some(folder.join(&main));
    let mut launch = Launch {
        warm,
        source_copy,
        ..Launch::cold(start(&[main]), allowance.limits(options))
    };
    launch.has_hash_seed = folder.join(HASHES_MARK).exists();
    // Python looks for the user's packages in the home folder, and the program has another.
    if let Some(home) = std::env::home_dir()
        && cfg!(target_os = "linux")
    {
        launch.env.push((
            "PYTHONUSERBASE".into(),
            home.join(".local").display().to_string(),
        ));
    }
    Ok(launch.into())
}

/// The user's choice, or else the one that the first line names, or else the default.
fn interpreter(source: &Source, tools: &Toolchains) -> Result<Arc<Tool>> {
    if tools.is_chosen(&INTERPRETER) {
        return tools.find(&INTERPRETER);
    }
    let first_line = source
        .text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"));
    match first_line.and_then(|line| {
        line.split(|symbol: char| symbol == '/' || symbol.is_whitespace())
            .find(is_known)
    }) {
        // Python 3 runs what is written for PyPy 3, only slower.
        Some(name) if name.starts_with("pypy3") => tools
            .find_named(&INTERPRETER, "pypy3")
            .or_else(|_| tools.find(&INTERPRETER)),
        Some(name) => tools.find_named(&INTERPRETER, name),
        // On Windows `python3` is often only a link to the store.
        None if cfg!(windows) => {
            let usual = ["py", "python"]
                .into_iter()
                .find_map(|name| tools.find_named(&INTERPRETER, name).ok());
            usual.map_or_else(|| tools.find(&INTERPRETER), Ok)
        }
        None => tools.find(&INTERPRETER),
    }
}

/// Whether a word is the bare name of PyPy or Python 2. The interpreter is asked for its version outside the sandbox, so
/// the line may only choose among such names.
fn is_known(word: &&str) -> bool {
    let (name, minor) = word.split_once('.').unwrap_or((word, "0"));
    ["python2", "pypy", "pypy2", "pypy3"].contains(&name)
        && minor.bytes().all(|byte| byte.is_ascii_digit())
}

/// Our copy is UTF-8, whatever the first two lines declare.
pub(in crate::compile) fn without_encoding_line(text: &str) -> String {
    let declares = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
    text.split_inclusive('\n')
        .enumerate()
        .map(|(index, line)| {
            if index < 2 && declares(line) {
                "#\n"
            } else {
                line
            }
        })
        .collect()
}
