//! Go: the main file's package, and the packages of its module that it imports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::finder::normal;
use super::{Gathering, Role, folder_of};
use crate::compile::lexer::{split, tokens};

pub(in crate::compile) const MANIFEST: &str = "go.mod";

pub(in crate::compile) fn gather(gathering: &mut Gathering) {
    let own = folder_of(&gathering.main).to_owned();
    let finder = gathering.finder;
    let top = own
        .ancestors()
        .find(|folder| finder.has(&folder.join(MANIFEST)));
    let mut modules = Vec::new();
    if let Some(top) = top {
        take_module(gathering, top, &mut modules);
    }
    let sources = finder.sources(&own, gathering.language);
    let mut is_whole_package = false;
    for file in &sources.helpers {
        let code = split(&finder.text(file).unwrap_or_default(), "//").code;
        if !is_test(file) && tokens(&code).starts_with(&["package", "main"]) {
            is_whole_package |= gathering.take(file, Role::Unit);
        }
    }
    // Without a module or helpers, each `main` in a folder is a program of its own.
    if top.is_some() && is_whole_package {
        for file in &sources.programs {
            gathering.take(file, Role::Unit);
        }
    }
    let mut packages = HashSet::from([own.clone()]);
    let mut next = 0;
    while let Some((file, text)) = gathering.source(next) {
        for name in split(&text, "//").strings {
            if let Some(package) = package_folder(name, &file, &modules, top)
                && packages.insert(package.clone())
            {
                for file in &finder.sources(&package, gathering.language).helpers {
                    if !is_test(file) {
                        gathering.take(file, Role::Included);
                    }
                }
            }
        }
        next += 1;
    }
}

fn is_test(file: &Path) -> bool {
    file.to_string_lossy().ends_with("_test.go")
}

/// Notes the name and the folder of the module, and of each one on this machine that replaces a dependency.
fn take_module(gathering: &mut Gathering, folder: &Path, modules: &mut Vec<(String, PathBuf)>) {
    let manifest = folder.join(MANIFEST);
    if gathering.has_taken(&manifest) || !gathering.finder.has(&manifest) {
        return;
    }
    gathering.widen_to(folder);
    for name in [MANIFEST, "go.sum", "vendor/modules.txt"] {
        gathering.take(&folder.join(name), Role::Data);
    }
    for line in gathering.finder.text(&manifest).unwrap_or_default().lines() {
        let words: Vec<&str> = line
            .split_whitespace()
            .map(|word| word.trim_matches('"'))
            .collect();
        match words[..] {
            ["module", name, ..] => modules.push((name.into(), folder.into())),
            [.., "=>", path] if path.starts_with('.') => {
                take_module(gathering, &normal(&folder.join(path)), modules);
            }
            _ => {}
        }
    }
}

/// Where the package lies, if this string of a source is the path of one.
fn package_folder(
    name: &str,
    file: &Path,
    modules: &[(String, PathBuf)],
    top: Option<&Path>,
) -> Option<PathBuf> {
    if name.starts_with("./") {
        return Some(normal(&folder_of(file).join(name)));
    }
    if name.is_empty() || name.starts_with(['.', '/']) {
        return None;
    }
    for (module, folder) in modules {
        if let Ok(rest) = Path::new(name).strip_prefix(module) {
            return Some(normal(&folder.join(rest)));
        }
    }
    Some(normal(&top?.join("vendor").join(name)))
}
