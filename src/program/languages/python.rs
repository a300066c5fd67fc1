//! Python.

use anyhow::Result;

use crate::program::cache::{self, Compiled};
use crate::program::protocol::{Launch, Limits};
use crate::program::source::Source;
use crate::program::toolchain::{Kind, Toolchains};

const FORK_SERVER: &str = include_str!("../hosts/fork_server.py");
const SYNTAX_CHECK: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub(super) fn build(source: &Source, tools: &Toolchains, limits: Limits) -> Result<Compiled<Launch>> {
    let python = tools.find(Kind::Python)?;
    let folder = cache::built(&[&source.text, &python.identity, FORK_SERVER], |workshop| {
        let copy = workshop.write("main.py", &without_encoding_line(&source.text))?;
        workshop.write("pipefuzz_host.py", FORK_SERVER)?;
        workshop.compile(python.command().args(["-B", "-c", SYNTAX_CHECK]).arg(&copy), &copy, &source.name)
    })?;
    Ok(folder.map(|folder| {
        let start = |files: &[&str]| {
            let files = files.iter().map(|file| folder.join(file).into_os_string());
            python.words.iter().cloned().chain(["-B".into()]).chain(files).collect()
        };
        Launch { plain: start(&["main.py"]), warm: Some(start(&["pipefuzz_host.py", "main.py"])), limits }
    }))
}

/// Our copy is UTF-8, whatever the first two lines declare.
fn without_encoding_line(text: &str) -> String {
    let declares = |line: &str| line.trim_start().starts_with('#') && line.contains("coding");
    text.split_inclusive('\n')
        .enumerate()
        .map(|(index, line)| if index < 2 && declares(line) { "#\n" } else { line })
        .collect()
}
