//! Signs that a program does not read the input that it is given.

use pipefuzz_common::escape::visible;

use crate::compile::lexer::split;
use crate::compile::reads_input;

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
