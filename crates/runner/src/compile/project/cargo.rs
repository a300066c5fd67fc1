//! Rust: a Cargo package with its workspace and the packages that it names by path, or else a file with its modules.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::finder::normal;
use super::{Gathering, Role, folder_of, has_extension};
use crate::compile::lexer::{split, tokens};

pub(in crate::compile) const MANIFEST: &str = "Cargo.toml";

pub(in crate::compile) fn gather(gathering: &mut Gathering) {
    let Some(package) = package_of(gathering) else {
        return take_modules(gathering);
    };
    let is_workspace = |folder: &&Path| manifest_in(gathering, folder).contains_key("workspace");
    let top = package.ancestors().find(is_workspace).unwrap_or(&package);
    take_tree(gathering, top);
    let mut next = 0;
    while let Some((file, text)) = gathering.source(next) {
        for name in split(&text, "//").strings {
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            let before = text[..start].trim_end_matches(['"', '(', ' ', '\n']);
            if before.ends_with("include_str!") || before.ends_with("include_bytes!") {
                let included = normal(&folder_of(&file).join(name));
                if included.starts_with(top) {
                    gathering.take(&included, Role::Data);
                }
            }
        }
        next += 1;
    }
}

fn manifest_in(gathering: &Gathering, folder: &Path) -> Table {
    let file = folder.join(MANIFEST);
    if !gathering.finder.has(&file) {
        return Table::new();
    }
    let text = gathering.finder.text(&file).unwrap_or_default();
    text.parse().unwrap_or_default()
}

/// The folder of the package that has the main file as a binary.
fn package_of(gathering: &Gathering) -> Option<PathBuf> {
    let mut folders = gathering.main.ancestors().skip(1);
    let package = folders.find(|folder| gathering.finder.has(&folder.join(MANIFEST)))?;
    let path = gathering.main.strip_prefix(package).ok()?;
    binary(&manifest_in(gathering, package), path).map(|_| package.into())
}

/// The flags that make Cargo build the file at this path of a package, if that is a binary or an example.
pub(in crate::compile) fn binary(manifest: &Table, path: &Path) -> Option<[String; 2]> {
    let name_in = |table: &Value| Some(table.get("name")?.as_str()?.to_owned());
    for kind in ["bin", "example"] {
        for target in manifest
            .get(kind)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
        {
            let named = target.get("path").and_then(Value::as_str);
            if named.is_some_and(|named| normal(Path::new(named)) == path) {
                return Some([format!("--{kind}"), name_in(target)?]);
            }
        }
    }
    let names: Vec<&str> = path.iter().filter_map(|name| name.to_str()).collect();
    let (kind, name) = match names[..] {
        // Cargo itself says what is wrong with a manifest that names no package.
        ["src", "main.rs"] => (
            "--bin",
            manifest
                .get("package")
                .and_then(name_in)
                .unwrap_or("main".into()),
        ),
        ["src", "bin", name] | ["src", "bin", name, "main.rs"] => ("--bin", name.into()),
        ["examples", name] | ["examples", name, "main.rs"] => ("--example", name.into()),
        _ => return None,
    };
    Some([kind.into(), name.trim_end_matches(".rs").into()])
}

fn take_tree(gathering: &mut Gathering, top: &Path) {
    if gathering.has_taken(&top.join(MANIFEST)) || !gathering.finder.has(&top.join(MANIFEST)) {
        return;
    }
    gathering.widen_to(top);
    let mut elsewhere = Vec::new();
    for folder in gathering.folders_below(top, |name| name != "target") {
        for name in &gathering.finder.entries(&folder).files {
            let file = folder.join(name);
            if has_extension(&file, &["rs"]) {
                gathering.take(&file, Role::Included);
            } else if name == MANIFEST || name == "Cargo.lock" {
                gathering.take(&file, Role::Data);
            }
        }
        let mut paths = Vec::new();
        named_paths(&manifest_in(gathering, &folder), &mut paths);
        elsewhere.extend(paths.iter().map(|path| normal(&folder.join(path))));
    }
    for folder in elsewhere {
        take_tree(gathering, &folder);
    }
}

/// The `path` of each dependency.
fn named_paths(table: &Table, paths: &mut Vec<String>) {
    for (key, value) in table {
        match value {
            Value::String(path) if key == "path" && Path::new(path).is_relative() => {
                paths.push(path.clone())
            }
            Value::Table(inner) => named_paths(inner, paths),
            _ => {}
        }
    }
}

fn take_modules(gathering: &mut Gathering) {
    let mut next = 0;
    while let Some((file, text)) = gathering.source(next) {
        let folder = if next == 0 || file.ends_with("mod.rs") {
            folder_of(&file).to_owned()
        } else {
            file.with_extension("")
        };
        let parts = split(&text, "//");
        for words in tokens(&parts.code).windows(3) {
            if let ["mod", name, ";"] = words {
                gathering.take(&folder.join(format!("{name}.rs")), Role::Included);
                gathering.take(&folder.join(name).join("mod.rs"), Role::Included);
            }
        }
        // These are the files of `include!` and `#[path]`.
        for name in parts.strings.iter().filter(|name| name.ends_with(".rs")) {
            gathering.take(&folder_of(&file).join(name), Role::Included);
        }
        next += 1;
    }
}
