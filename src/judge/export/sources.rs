//! The setter's solutions, as files that a judge can build.

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use pipefuzz_common::escape::visible_path;
use pipefuzz_runner::compile::{BuildOptions, Language, Source, for_judge};

use super::formats::Format;
use super::problem::SourceFile;
use crate::files::cannot;
use crate::judge::task::{Solution, Task};

/// One file for each solution, and what the user should be told of them.
pub(crate) fn convert(
    task: &Task,
    format: &dyn Format,
    options: &BuildOptions,
) -> Result<(Vec<SourceFile>, Vec<String>)> {
    let mut files = Vec::new();
    let mut remarks = Vec::new();
    let mut classes = HashSet::new();
    let Some(standards) = format.standards() else {
        return Ok((files, remarks));
    };
    for Solution { path, .. } in &task.solutions {
        let shown = visible_path(path);
        let bytes = fs::read(path).with_context(|| cannot("read", path))?;
        let unfit = || format!("{shown} cannot go into a {} package", format.name());
        let Some(language) = Language::of(path) else {
            ensure!(
                bytes.starts_with(b"#!"),
                "{}: a judge takes a source, and not an executable",
                unfit()
            );
            remarks
                .push(format!("Warning: {shown} is a script, which goes in as it is. Most judges will pass over it."));
            files.push(SourceFile {
                name: plain(
                    &path.file_name().unwrap_or_default().to_string_lossy(),
                    "._-",
                ),
                bytes,
            });
            continue;
        };
        let name_class = |own: &str| {
            let base = if own.is_ascii() {
                plain(own, "_")
            } else {
                "Main".into()
            };
            let mut names = [base.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{base}{number}")));
            format
                .java_class(task)
                .or_else(|| names.find(|name| classes.insert(name.to_lowercase())))
                .unwrap_or(base)
        };
        let source = Source::read_with_project(path, &shown, language)?;
        let converted =
            for_judge(&source, language, options, standards, name_class).with_context(unfit)?;
        let stem = converted.class.unwrap_or_else(|| {
            plain(
                &path.file_stem().unwrap_or_default().to_string_lossy(),
                "._-",
            )
        });
        let name = format!("{stem}.{}", converted.extension);
        let is_clean =
            str::from_utf8(&bytes).is_ok_and(|text| text.replace("\r\n", "\n") == converted.text);
        if !is_clean || path.file_name() != Some(name.as_ref()) {
            remarks.push(format!("{shown} was converted for the judge, to {name}."));
        }
        files.push(SourceFile {
            name,
            bytes: if is_clean {
                bytes
            } else {
                converted.text.into()
            },
        });
    }
    Ok((files, remarks))
}

/// Judges pass over a file whose name has any other character, or starts with a mark.
fn plain(name: &str, marks: &str) -> String {
    let keep = |(at, symbol): (usize, char)| {
        if symbol.is_ascii_alphanumeric() || (at > 0 && marks.contains(symbol)) {
            symbol
        } else {
            'x'
        }
    };
    name.chars().enumerate().map(keep).collect()
}
