//! The few lines of standard error that say what went wrong.

use std::collections::BTreeSet;

const LINES_KEPT: usize = 8;
const CHARACTERS_KEPT: usize = 300;
/// A runtime names its error with one of these, and may print hundreds of lines after it.
const ERROR_WORDS: [&str; 7] = [
    "Assertion",
    "Error",
    "Exception",
    "ERROR",
    "runtime error:",
    "panicked at",
    "SUMMARY:",
];

/// The last lines, with the first and the last that name an error, and the first frame in the program's own source.
pub(super) fn excerpt(stderr: &str, source: Option<&str>) -> String {
    let mut lines: Vec<&str> = stderr.trim_end().lines().collect();
    // After its summary, a sanitizer prints only a map of memory.
    lines.truncate(
        lines
            .iter()
            .rposition(|line| line.starts_with("SUMMARY:"))
            .map_or(lines.len(), |at| at + 1),
    );
    let names_error = |line: &&str| {
        !line.starts_with([' ', '\t']) && ERROR_WORDS.iter().any(|word| line.contains(word))
    };
    let first_error = lines.iter().position(names_error);
    let own_frame = (first_error.unwrap_or(0)..lines.len()).find(|&at| {
        source.map_or_else(
            || is_own_jvm_frame(lines[at]),
            |source| lines[at].contains(source),
        )
    });
    let mut kept: BTreeSet<usize> = (lines.len().saturating_sub(LINES_KEPT)..lines.len()).collect();
    kept.extend(
        first_error
            .or(lines.first().map(|_| 0))
            .into_iter()
            .chain(own_frame)
            .chain(lines.iter().rposition(names_error)),
    );
    let mut shown = Vec::new();
    for &at in &kept {
        if at > 0 && !kept.contains(&(at - 1)) {
            shown.push("...".to_owned());
        }
        // A long line of C++ has its place at the start and its cause at the end.
        let line = lines[at].chars().collect::<Vec<_>>();
        let half = CHARACTERS_KEPT / 2;
        shown.push(match line.len() > CHARACTERS_KEPT {
            true => {
                format!(
                    "{} ... {}",
                    String::from_iter(&line[..half]),
                    String::from_iter(&line[line.len() - half..])
                )
            }
            false => lines[at].into(),
        });
    }
    shown.join("\n")
}

fn is_own_jvm_frame(line: &str) -> bool {
    line.strip_prefix("\tat ").is_some_and(|frame| {
        !["java.", "jdk.", "kotlin."]
            .iter()
            .any(|library| frame.starts_with(library))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_kept_wherever_it_stands() {
        let frames = "    at frame\n".repeat(30);
        let node = excerpt(
            &format!("a.js:3\nx\n^\n\nReferenceError: x is not defined\n{frames}"),
            None,
        );
        assert!(
            node.starts_with("...\nReferenceError: x is not defined\n...\n    at frame"),
            "{node}"
        );
        let sanitizer = format!(
            "==1==ERROR: AddressSanitizer\n    #0 in a.c:4\n{frames}SUMMARY: overflow a.c:4\n{frames}"
        );
        let sanitizer = excerpt(&sanitizer, Some("a.c"));
        assert!(
            sanitizer.contains("#0 in a.c:4") && sanitizer.ends_with("SUMMARY: overflow a.c:4"),
            "{sanitizer}"
        );
        assert_eq!(
            [excerpt("", None), excerpt("one\ntwo\n", None)],
            ["", "one\ntwo"]
        );
    }
}
