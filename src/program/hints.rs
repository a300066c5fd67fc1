//! Signs in a source that the program does not read the puzzle that it is given.

use crate::build::lexer::{split, tokens};
use crate::escape::visible;

const READS_INPUT: [&str; 14] = [
    "cin",
    "scanf",
    "scanf_s",
    "getchar",
    "getchar_unlocked",
    "gets",
    "stdin",
    "input",
    "read",
    "open",
    "fileinput",
    "readFileSync",
    "readline",
    "FileDescriptor",
];

pub(super) fn hints(text: &str, line_comment: &str) -> Vec<String> {
    let parts = split(text, line_comment);
    let reads_input =
        |code: &str| code.contains("System.in") || tokens(code).iter().any(|token| READS_INPUT.contains(token));
    // Such a program picks its input by where it runs, and here it takes standard input.
    let adapts = ["ONLINE_JUDGE", "LOCAL", "process.platform"].iter().any(|switch| text.contains(switch));
    let file = parts.strings.iter().find(|string| string.ends_with(".txt") || string.ends_with(".in"));
    let is_commented_out = parts.comments.iter().any(|comment| reads_input(comment));
    let mut hints = Vec::new();
    if let Some(file) = file.filter(|_| !adapts) {
        let file = visible(file.as_bytes(), false);
        hints.push(format!("It opens the file {file}. A judge has no such file, and uses standard input and output."));
    }
    if !reads_input(&parts.code) {
        let why = if is_commented_out { ": the line that does is commented out" } else { "" };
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
        assert!(hints(reopens, "//")[0].starts_with("It opens the file input.txt."));
        assert_eq!(hints(&format!("#ifndef ONLINE_JUDGE\n{reopens}\n#endif"), "//"), [""; 0]);
        assert_eq!(hints("# sys.stdin = open('input.txt')\nprint(input())", "#"), [""; 0]);
    }

    #[test]
    fn a_commented_out_read_is_noticed() {
        let hints = hints("// const text = fs.readFileSync('/dev/stdin');\nconst text = `1 5`;", "//");
        assert_eq!(hints, ["It does not seem to read standard input: the line that does is commented out."]);
    }
}
