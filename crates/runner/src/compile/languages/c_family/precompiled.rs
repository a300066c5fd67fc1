//! Precompiled headers, which take a third off the time of most C++ programs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::compile::cache::{self, BuildDir};
use crate::compile::toolchain::Tool;
use crate::compile::{BuildError, BuildOptions, BuildResult};

/// The ones that are worth it, the larger first.
const HEADERS: [&str; 2] = ["bits/stdc++.h", "iostream"];
/// They take up to 300 MB together.
const SMALLEST_CACHE: u64 = 600 << 20;
const FILE: &str = "first.h";

/// A header that the source includes before anything else happens in it, so that including it earlier changes nothing.
fn first_header(text: &str) -> Option<&'static str> {
    let code = crate::compile::lexer::split(text, "//");
    let mut included = Vec::new();
    for line in code.code.split_inclusive('>') {
        let words: String = line.split_whitespace().collect();
        match words
            .strip_prefix("#include<")
            .and_then(|rest| rest.strip_suffix('>'))
        {
            Some(name) => included.push(name.to_owned()),
            None => break,
        }
    }
    HEADERS
        .into_iter()
        .find(|header| included.iter().any(|name| name == header))
}

/// Makes `command` start from a precompiled header, if one fits. `flags` are all of the command's that bear on the code.
pub(super) fn add_to(
    command: &mut Command,
    dir: &BuildDir,
    tool: &Tool,
    flags: &[&str],
    text: &str,
    options: &BuildOptions,
) {
    let is_plain_gcc = tool.identity.contains("Free Software Foundation")
        && tool.flags.is_empty()
        && tool.words.len() == 1;
    if let Some(header) = first_header(text)
        && is_plain_gcc
        && cfg!(target_os = "linux")
        && options.cache_size >= SMALLEST_CACHE
        // It only saves time, so the program is built without it whatever went wrong.
        && let Ok(folder) = built(header, tool, flags, options)
    {
        command
            .arg("-fpch-deps")
            .arg("-include")
            .arg(folder.join(FILE));
        dir.let_compiler_read(folder);
    }
}

fn built(
    header: &str,
    tool: &Tool,
    flags: &[&str],
    options: &BuildOptions,
) -> BuildResult<PathBuf> {
    static WANTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let kind = format!("{header} {}", flags.join(" "));
    cache::built(options, &[&kind, &tool.identity], |dir| {
        // Making one takes as long as three uses save, so a single program does not wait for it.
        if WANTED
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(kind.clone())
        {
            return Err(BuildError::Rejected(format!(
                "{header} is not precompiled for one program"
            )));
        }
        let copy = dir.write(FILE, format!("#include <{header}>\n"))?;
        let mut command = tool.command();
        command
            .args(flags)
            .args(["-x", "c++-header"])
            .arg(&copy)
            .arg("-o")
            .arg(dir.path(&format!("{FILE}.gch")));
        super::compiler::compile_with_headers(dir, &mut command, &copy, header)
    })
}

#[cfg(test)]
mod tests {
    use super::first_header;

    #[test]
    fn only_a_header_that_nothing_can_have_changed_is_precompiled() {
        let texts = [
            "// a\n#include <cstdio> // b\n# include<iostream>\nint a;",
            "#include <iostream>\n#include <bits/stdc++.h>",
            "#define _GLIBCXX_DEBUG\n#include <iostream>",
            "#include \"mine.h\"\n#include <iostream>",
            "// #include <iostream>",
        ];
        assert_eq!(
            texts.map(first_header),
            [Some("iostream"), Some("bits/stdc++.h"), None, None, None]
        );
    }
}
