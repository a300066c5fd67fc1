//! Signs that a program does not read the input that it is given, or needs a file that a judge would not have.

use std::fs;
use std::path::Path;

use pipefuzz_common::escape::visible;

use crate::compile::Language;
use crate::compile::lexer::{split, tokens};

/// In lower case, since Pascal takes any.
const READS_INPUT: &str = "cin scanf scanf_s getchar getchar_unlocked gets stdin input read open fileinput readfilesync \
    readline readln readlnornull readtoend openstandardinput filedescriptor scan scanln";

pub fn reads_input(code: &str) -> bool {
    let reads = |token: &&str| {
        READS_INPUT
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case(token))
    };
    code.contains("System.in") || tokens(code).iter().any(reads)
}

/// How compilers and runtimes say that a file or a class is missing.
const MISSING: [&str; 6] = [
    "No such file",
    "file not found",
    "No module named",
    "Cannot find module",
    "symbol: ",
    "ERR_MODULE_NOT_FOUND",
];

/// What a source and its folder tell about why it may fail to run.
#[derive(Clone, Default)]
pub(super) struct Clues {
    /// The other sources in its folder.
    pub(super) siblings: Vec<String>,
}

/// The names of the other sources and headers in a source's folder.
pub(super) fn siblings(source: &Path) -> Vec<String> {
    let folder = source
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    code_among(
        names,
        &source.file_name().unwrap_or_default().to_string_lossy(),
    )
}

pub fn code_among(names: impl Iterator<Item = String>, own: &str) -> Vec<String> {
    let is_code = |name: &str| {
        Language::of(Path::new(name)).is_some()
            || [".h", ".hpp", ".hh"]
                .iter()
                .any(|header| name.ends_with(header))
    };
    names.filter(|name| name != own && is_code(name)).collect()
}

/// A hint, if the message says that one of the siblings is missing.
pub(super) fn missing_sibling(message: &str, siblings: &[String]) -> Option<String> {
    // What comes before a compiler's `error` is the path of the program itself.
    let lines = message
        .lines()
        .filter(|line| MISSING.iter().any(|words| line.contains(words)));
    let named: Vec<&str> = lines
        .flat_map(|line| tokens(line.rsplit("error: ").next().unwrap_or(line)))
        .collect();
    let file = siblings.iter().find(|file| {
        file.rsplit_once('.')
            .is_some_and(|(stem, _)| named.contains(&stem))
    })?;
    Some(format!(
        "It needs {}, which lies beside it. A judge takes one file, and would not have that.",
        visible(file.as_bytes(), false)
    ))
}

/// `compiled` is the text that its preprocessor left, if it has one.
pub(super) fn hints(text: &str, compiled: Option<&str>, line_comment: &str) -> Vec<String> {
    let parts = split(text, line_comment);
    // Such a program picks its input by where it runs, and here it takes standard input.
    let adapts = compiled.is_none()
        && ["ONLINE_JUDGE", "BOJ", "LOCAL", "process.platform", "cfg"]
            .iter()
            .any(|switch| text.contains(switch));
    let file = split(compiled.unwrap_or(text), line_comment)
        .strings
        .into_iter()
        .find(|string| string.ends_with(".txt") || string.ends_with(".in"));
    let is_commented_out = parts.comments.iter().any(|comment| reads_input(comment));
    let mut hints = Vec::new();
    if let Some(file) = file
        && !adapts
    {
        let file = visible(file.as_bytes(), false);
        hints.push(format!("It opens the file {file}. A judge has no such file, and uses standard input and output."));
    }
    // A jar has no text to look at, and Kotlin quotes the name `in`.
    if !text.is_empty() && !reads_input(&parts.code) && !text.contains("System.`in`") {
        let why = if is_commented_out {
            ": the line that does is commented out"
        } else {
            ""
        };
        hints.push(format!("It does not seem to read standard input{why}."));
    }
    hints
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reopened_input_is_named_unless_it_is_off_on_a_judge() {
        let reopens = "int main() { freopen(\"input.txt\", \"r\", stdin); }";
        assert!(hints(reopens, None, "//")[0].starts_with("It opens the file input.txt."));
        assert_eq!(
            hints(
                &format!("#ifndef ONLINE_JUDGE\n{reopens}\n#endif"),
                Some("int main() {}"),
                "//"
            ),
            [""; 0]
        );
        assert_eq!(
            hints("# sys.stdin = open('input.txt')\nprint(input())", None, "#"),
            [""; 0]
        );
    }

    #[test]
    fn a_commented_out_read_is_noticed() {
        let hints = hints(
            "// const text = fs.readFileSync('/dev/stdin');\nconst text = `1 5`;",
            None,
            "//",
        );
        assert_eq!(
            hints,
            ["It does not seem to read standard input: the line that does is commented out."]
        );
    }
}
