//! What a runtime's message says about a crash.

use pipefuzz_common::outcome::Evidence;

const LIBRARIES: [&str; 5] = ["at java.", "at jdk.", "at kotlin.", "/rustc/", "/runtime/"];
/// These runtimes name our copy of the main file.
const COPIES: [&str; 4] = [".java:", ".kt:", "main.rs:", "main.go:"];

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

/// A line of a program, with its file unless that is the main one.
pub(in crate::check) type SourceLine = (usize, Option<String>);

/// Where in its own code a program crashed. `name` is what the message calls its main file.
pub(in crate::check) fn line(
    evidence: &Evidence,
    name: &str,
    other_files: &[&str],
) -> Option<SourceLine> {
    let number_after = |line: &str, mark: &str| {
        let rest = line.split_once(mark)?.1;
        rest.split(|symbol: char| !symbol.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let in_file = |line: &str, end: &str| {
        if let Some(number) = number_after(line, &format!("{name}{end}")) {
            return Some((number, None));
        }
        for file in other_files {
            for start in ["/", "(", " ", "\""] {
                if let Some(number) =
                    number_after(&format!(" {line}"), &format!("{start}{file}{end}"))
                {
                    return Some((number, Some(file.to_string())));
                }
            }
        }
        None
    };
    // Python prints the innermost frame last, and the others print it first.
    if let Some(found) = evidence
        .stderr
        .lines()
        .rev()
        .find_map(|line| in_file(line, "\", line "))
    {
        return Some(found);
    }
    for line in evidence.stderr.lines() {
        if LIBRARIES.iter().any(|library| line.contains(library)) {
            continue;
        }
        let in_copy = || {
            Some((
                COPIES.iter().find_map(|mark| number_after(line, mark))?,
                None,
            ))
        };
        if let Some(found) = in_file(line, ":").or_else(in_copy) {
            return Some(found);
        }
    }
    None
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
            let number = line(&evidence, name, &[]).map(|(number, _)| number);
            assert_eq!((exception(&evidence), number), found);
        }
    }

    #[test]
    fn a_line_in_another_file_comes_with_its_name() {
        for stderr in [
            "  File \"p/main.py\", line 9\n  File \"p/b.x\", line 4",
            "\tat B.f(b.x:4)\n\tat Main.main(Main.java:9)",
        ] {
            let evidence = Evidence {
                stderr: stderr.into(),
                ..Evidence::default()
            };
            assert_eq!(
                line(&evidence, "p/main.py", &["b.x"]),
                Some((4, Some("b.x".into())))
            );
        }
    }
}
