//! Each module uses only those before it, and only the command line prints.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const LAYERS: [(&str, &[&str]); 2] = [
    (
        "src",
        &[
            "files", "solvers", "puzzles", "campaign", "bench", "check", "generate", "judge",
            "class", "report", "fuzz", "cli",
        ],
    ),
    ("crates/runner/src", &["exec", "compile", "program"]),
];

struct SourceFile {
    module: String,
    path: String,
    /// Without its comments.
    code: String,
}

fn sources(folder: &str) -> Vec<SourceFile> {
    let root = Path::new(PROJECT).join(folder);
    let mut sources = Vec::new();
    for entry in WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let path = file
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        if path.ends_with(".rs") && path != "lib.rs" && path != "main.rs" {
            let text = fs::read_to_string(&file).unwrap();
            let code = text
                .lines()
                .filter(|line| !line.trim().starts_with("//"))
                .collect();
            sources.push(SourceFile {
                module: path.split(['/', '.']).next().unwrap().into(),
                path,
                code,
            });
        }
    }
    assert!(!sources.is_empty(), "{folder}");
    sources
}

/// The first name of each path that starts at `crate::`, with braces opened.
fn modules_used(code: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        for path in paths {
            modules.extend(
                path.trim()
                    .split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_')
                    .next(),
            );
        }
    }
    modules.retain(|module| !module.is_empty());
    modules
}

#[test]
fn each_module_uses_only_those_listed_before_it() {
    assert_eq!(
        modules_used("use crate::{a, b::C}; crate::d_e::f()"),
        ["a", "b", "d_e"]
    );
    for (folder, layers) in LAYERS {
        for SourceFile { module, path, code } in sources(folder) {
            let own = layers
                .iter()
                .position(|layer| *layer == module)
                .expect(&path);
            for used in modules_used(&code) {
                assert!(
                    layers[..=own].contains(&used),
                    "{folder}/{path} uses {used}"
                );
            }
        }
    }
}

#[test]
fn only_the_command_line_knows_clap_and_prints() {
    for SourceFile { module, path, code } in ["src", "crates/common/src", "crates/runner/src"]
        .into_iter()
        .flat_map(sources)
    {
        // The supervisor is another process, and its standard output is a pipe to us.
        if module == "cli" || path == "exec/supervisor/mod.rs" {
            continue;
        }
        for word in [
            "clap",
            "print!",
            "println!",
            "dbg!",
            "stdout()",
            "stderr()",
            "ProgressBar",
        ] {
            assert!(!code.contains(word), "{path} has {word}");
        }
    }
}

#[test]
fn the_runner_knows_nothing_of_pipes() {
    let manifest =
        |name: &str| fs::read_to_string(format!("{PROJECT}/crates/{name}/Cargo.toml")).unwrap();
    assert!(manifest("mutants").contains("pipefuzz-generator"));
    assert!(!(manifest("runner") + &manifest("common")).contains("pipefuzz-generator"));
}
