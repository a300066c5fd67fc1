//! Python.

use super::Language;
use crate::build::cache;
use crate::build::toolchain::{ToolOption, ToolSpec};
use crate::build::{BuildOptions, BuildResult, Source};
use crate::exec::Launch;

pub(super) static PYTHON: Language =
    Language { extensions: &["py", "py3"], line_comment: "#", tools: &[&INTERPRETER], build };

static INTERPRETER: ToolSpec = ToolSpec {
    command: ToolOption { flag: "python", help: "The Python interpreter, such as pypy3", default: Some("python3") },
    extra_flags: None,
    remedy: "`apt install python3`",
    version: &["-c", "import sys; print(sys.executable); print(sys.version)"],
};

const FORK_SERVER: &str = include_str!("../hosts/fork_server.py");
const SYNTAX_CHECK: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

fn build(source: &Source, options: &BuildOptions) -> BuildResult<Launch> {
    let python = options.tools.find(&INTERPRETER)?;
    let folder = cache::built(options, &[&source.text, &python.identity, FORK_SERVER], |dir| {
        let copy = dir.write("main.py", &without_encoding_line(&source.text))?;
        dir.write("pipefuzz_host.py", FORK_SERVER)?;
        dir.compile(python.command().args(["-B", "-c", SYNTAX_CHECK]).arg(&copy), &copy, &source.name)
    })?;

    let start = |files: &[&str]| {
        let files = files.iter().map(|file| folder.join(file).into_os_string());
        python.words.iter().cloned().chain(["-B".into()]).chain(files).collect()
    };
    let (warm, source_copy) = (Some(start(&["pipefuzz_host.py", "main.py"])), Some(folder.join("main.py")));
    Ok(Launch { warm, source_copy, ..Launch::cold(start(&["main.py"]), options.limits) })
}

/// Our copy is UTF-8, whatever the first two lines declare.
fn without_encoding_line(text: &str) -> String {
    let declares = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
    text.split_inclusive('\n')
        .enumerate()
        .map(|(index, line)| if index < 2 && declares(line) { "#\n" } else { line })
        .collect()
}
