//! Keeping the paths of the teacher's machine out of what a student is sent.

use crate::check::{CheckResult, Conclusion, OnStrict};

/// Each of these ends a path in a compiler's or a runtime's message.
const AROUND_A_PATH: &str = "\"'`‘’()<>[],;";

/// The same result for a program that is called `file`, with each full path cut down to its last name.
pub(super) fn without_paths(result: &CheckResult, file: &str) -> CheckResult {
    let mut copy = CheckResult {
        name: file.into(),
        ..result.clone()
    };
    let mut texts: Vec<&mut String> = copy.hints.iter_mut().collect();
    texts.extend(copy.warnings.iter_mut().map(|warning| &mut warning.message));
    texts.extend(&mut copy.build_command);
    match &mut copy.conclusion {
        Conclusion::Passes => {}
        Conclusion::DoesNotCompile(text)
        | Conclusion::Skipped(text)
        | Conclusion::NoProgram(text) => texts.push(text),
        Conclusion::Fails(finding) => {
            let strict = if let OnStrict::Fails(failure) = &mut finding.on_strict {
                Some(&mut **failure)
            } else {
                None
            };
            let examples = finding.causes.iter_mut().map(|cause| &mut cause.example);
            texts.extend(
                examples
                    .chain([&mut finding.failure])
                    .chain(strict)
                    .map(|failure| &mut failure.evidence.stderr),
            );
        }
    }
    let own = if file.is_empty() {
        result.name.rsplit('/').next().unwrap_or_default()
    } else {
        file
    };
    for text in texts {
        *text = shortened(&text.replace(&result.name, own));
    }
    copy
}

fn shortened(text: &str) -> String {
    let shorten = |word: &'_ str| {
        let path = word
            .trim_start_matches("file:")
            .trim_start_matches("-I")
            .trim_start_matches("-L");
        let is_full = path.starts_with('/')
            || path
                .get(1..3)
                .is_some_and(|drive| [":\\", ":/"].contains(&drive));
        let is_path =
            is_full && path.matches(['/', '\\']).count() > 1 && !path.starts_with("/dev/");
        let is_comment = word.starts_with("//") || word.starts_with("/*");
        if is_path && !is_comment {
            word.rsplit(['/', '\\']).next().unwrap_or(word)
        } else {
            word
        }
        .to_owned()
    };
    text.split_inclusive(|symbol: char| symbol.is_whitespace() || AROUND_A_PATH.contains(symbol))
        .map(shorten)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn full_paths_are_cut_and_code_is_not() {
        let text = "File \"/home/t/lib/re.py\", at C:\\Users\\t\\a.js (file:///home/t/b.mjs:3) a / b /dev/stdin //x/y 1/2/3";
        assert_eq!(
            super::shortened(text),
            "File \"re.py\", at a.js (b.mjs:3) a / b /dev/stdin //x/y 1/2/3"
        );
    }
}
