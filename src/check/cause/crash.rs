//! What a runtime's message says about a crash.

use pipefuzz_common::outcome::Evidence;

/// The name of the exception, without its package.
pub(super) fn exception(evidence: &Evidence) -> Option<&str> {
    let is_name = |word: &&str| {
        ["Error", "Exception"]
            .iter()
            .any(|end| word.ends_with(end) && word.len() > end.len())
    };
    let heads = evidence
        .stderr
        .lines()
        .filter(|line| !line.starts_with([' ', '\t']));
    // Of several that were raised one after another, the last ended the program.
    let mut names = heads.filter_map(|line| {
        line.split(|symbol: char| !symbol.is_alphanumeric())
            .find(is_name)
    });
    names.next_back()
}

/// The line of the program's own source at which it crashed. `name` is what the message calls that source.
pub(super) fn line(evidence: &Evidence, name: &str) -> Option<usize> {
    let number_after = |line: &str, mark: &str| {
        line.split_once(mark)?
            .1
            .split(|symbol: char| !symbol.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    // Python prints the innermost frame last, and the others print it first.
    let python = evidence
        .stderr
        .lines()
        .rev()
        .find_map(|line| number_after(line, &format!("{name}\", line ")));
    let is_own = |line: &&str| {
        !["at java.", "at jdk.", "at kotlin.", "/rustc/", "/runtime/"]
            .iter()
            .any(|library| line.contains(library))
    };
    let marks = [
        &format!("{name}:"),
        ".java:",
        ".kt:",
        "main.rs:",
        "main.go:",
    ];
    python.or_else(|| {
        evidence
            .stderr
            .lines()
            .filter(is_own)
            .find_map(|line| marks.iter().find_map(|mark| number_after(line, mark)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exception_and_the_innermost_line_of_the_program_are_read_in_each_language() {
        for (stderr, name, found) in [
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n  File \"a.py\", line 4, in f\n    raise MyError\n  File \"/lib/re.py\", line 80\nKeyError: 'x'",
                "a.py",
                (Some("KeyError"), Some(4)),
            ),
            (
                "Exception in thread \"main\" java.lang.NumberFormatException: x\n\tat java.base/java.lang.Integer.parseInt(Integer.java:668)\n\tat Main.f(Main.java:7)\n\tat Main.main(Main.java:20)",
                "a.java",
                (Some("NumberFormatException"), Some(7)),
            ),
            (
                "a.js:3\nx\n^\n\nTypeError: no\n    at f (a.js:3:1)\n    at a.js:8:1",
                "a.js",
                (Some("TypeError"), Some(3)),
            ),
            (
                "thread 'main' panicked at /cache/main.rs:5:9:\nindex out of bounds",
                "a.rs",
                (None, Some(5)),
            ),
            ("", "a.c", (None, None)),
        ] {
            let evidence = Evidence {
                stderr: stderr.into(),
                ..Evidence::default()
            };
            assert_eq!((exception(&evidence), line(&evidence, name)), found);
        }
    }
}
