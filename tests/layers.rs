//! The layers that docs/design.md shows.

use std::fs;

use walkdir::WalkDir;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// The modules of a crate, in the order of the table's rows.
fn layers(folder: &str) -> Vec<String> {
    let design = fs::read_to_string(format!("{PROJECT}/docs/design.md")).unwrap();
    let start = format!("| `{folder}/");
    let first_cells = design.lines().filter_map(|line| line.strip_prefix(&start)?.split(" | ").next());
    let names = first_cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches('`'));
    names.map(|name| name.trim_end_matches(".rs").trim_end_matches('/').to_owned()).collect()
}

/// Each source file's module, path and code, without its comments.
fn sources(folder: &str) -> Vec<(String, String, String)> {
    let files = WalkDir::new(format!("{PROJECT}/{folder}")).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: std::path::PathBuf| {
        let name = path.strip_prefix(format!("{PROJECT}/{folder}")).unwrap().to_str().unwrap().to_owned();
        let code = fs::read_to_string(path).unwrap().lines().filter(|line| !line.trim().starts_with("//")).collect();
        (name.split(['/', '\\', '.']).next().unwrap().to_owned(), name, code)
    };
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(source);
    sources.filter(|(module, ..)| module != "lib" && module != "main").collect()
}

/// The first name of each path that starts at `crate::`, with braces opened.
fn modules_used(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths
        .map(|path| path.trim().split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_').next().unwrap())
        .collect()
}

#[test]
fn each_module_uses_only_those_listed_before_it() {
    assert_eq!(modules_used("use crate::{a, b::C}; crate::d_e::f()"), ["a", "b", "d_e"]);
    ["src", "crates/runner/src", "crates/engine/src"].into_iter().for_each(assert_layered);
}

fn assert_layered(folder: &str) {
    let layers = layers(folder);
    let rank = |module: &str| layers.iter().position(|layer| layer == module);
    for (module, file, code) in sources(folder) {
        assert!(rank(&module).is_some(), "docs/design.md does not list {module}");
        assert!(!code.contains("super::super"), "{file} hides what it uses");
        for used in modules_used(&code) {
            assert!(rank(used).is_some() && rank(used) <= rank(&module), "{file} uses crate::{used}");
        }
    }
}

#[test]
fn only_the_command_line_knows_clap_and_prints() {
    // The supervisor is another process, and its standard output is a pipe to us.
    let may_print = |file: &str| file.starts_with("cli") || file == "exec/supervisor/mod.rs";
    let all = ["src", "crates/common/src", "crates/engine/src", "crates/runner/src", "crates/selection/src"]
        .into_iter()
        .flat_map(sources);
    for (_, file, code) in all.filter(|(_, file, _)| !may_print(&file.replace('\\', "/"))) {
        for word in ["clap", "print!", "println!", "dbg!", "stdout()", "stderr()", "ProgressBar"] {
            assert!(!code.contains(word), "{file} has {word}");
        }
    }
}

#[test]
fn the_runner_knows_nothing_of_pipes() {
    let manifest = |name: &str| fs::read_to_string(format!("{PROJECT}/crates/{name}/Cargo.toml")).unwrap();
    assert!(manifest("selection").contains("pipefuzz-generator"));
    assert!(!(manifest("runner") + &manifest("common")).contains("pipefuzz-generator"));
}
