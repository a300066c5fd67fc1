//! Java, Kotlin and C#, where a file belongs to a program if it declares a name that the program uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Gathering, Role, folder_of};
use crate::compile::lexer::{split, tokens};

const TYPE_WORDS: [&str; 7] = [
    "class",
    "interface",
    "enum",
    "record",
    "struct",
    "object",
    "typealias",
];
const MEMBER_WORDS: [&str; 3] = ["fun", "val", "var"];
/// Build tools put their own sources there.
const BUILD_FOLDERS: [&str; 2] = ["obj", "bin"];

/// The names that some files use, and those that they declare.
#[derive(Default)]
pub(super) struct Names {
    pub(super) used: HashSet<String>,
    pub(super) declared: HashSet<String>,
}

impl Names {
    pub(super) fn lacks(&self, name: &str) -> bool {
        self.used.contains(name) && !self.declared.contains(name)
    }
}

pub(in crate::compile) fn gather(gathering: &mut Gathering) {
    let mut names = Names::default();
    let mut next = 0;
    while gathering.source(next).is_some() {
        while let Some((file, text)) = gathering.source(next) {
            let code = split(&text, "//").code;
            let words = tokens(&code);
            if next == 0 {
                gathering.root = package_root(&file, &words);
            }
            names.used.extend(words.iter().map(|&word| word.to_owned()));
            names.declared.extend(declared(&words));
            next += 1;
        }
        for file in wanted_files(gathering, &names) {
            gathering.take(&file, Role::Unit);
        }
    }
}

fn wanted_files(gathering: &Gathering, names: &Names) -> Vec<PathBuf> {
    let finder = gathering.finder;
    let is_named = |name: &str| names.used.contains(name) && !BUILD_FOLDERS.contains(&name);
    let mut folders = gathering.folders_below(&gathering.root, is_named);
    folders.push(folder_of(&gathering.main).into());
    let mut wanted = Vec::new();
    for folder in folders {
        for file in &finder.sources(&folder, gathering.language).helpers {
            let code = split(&finder.text(file).unwrap_or_default(), "//").code;
            if declared(&tokens(&code))
                .iter()
                .any(|name| names.lacks(name))
            {
                wanted.push(file.clone());
            }
        }
        // A class may have a `main` that tries it out.
        for name in names.used.difference(&names.declared) {
            let file = folder.join(format!("{name}.java"));
            if gathering.language.extensions[0] == "java" && finder.has(&file) {
                wanted.push(file);
            }
        }
    }
    wanted
}

/// The folder above those that are named after the file's package.
fn package_root(file: &Path, words: &[&str]) -> PathBuf {
    let mut package = Vec::new();
    if let Some(start) = words.iter().position(|&word| word == "package") {
        for pair in words[start + 1..].chunks(2) {
            package.push(pair[0]);
            if pair.get(1) != Some(&".") {
                break;
            }
        }
    }
    let mut root = folder_of(file).to_owned();
    while package.pop().is_some_and(|name| root.ends_with(name)) {
        root.pop();
    }
    root
}

/// Its types, and Kotlin's functions and values outside any type.
fn declared(words: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    let mut depth = 0;
    for (at, &word) in words.iter().enumerate() {
        depth += i32::from(word == "{" || word == "(") - i32::from(word == "}" || word == ")");
        let rest = &words[at + 1..];
        let name = if TYPE_WORDS.contains(&word)
            && !words[..at].ends_with(&["."])
            && !words[..at].ends_with(&[":"])
        {
            rest.first()
        } else if depth == 0 && MEMBER_WORDS.contains(&word) {
            // A receiver and type parameters come before the name.
            let head = rest
                .split(|word| ["(", ":", "=", "by", "get"].contains(word))
                .next();
            head.and_then(<[&str]>::last)
        } else {
            None
        };
        if let Some(&name) = name
            && name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !TYPE_WORDS.contains(&name)
        {
            names.push(name.to_owned());
        }
    }
    names
}
