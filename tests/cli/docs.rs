//! The commands in the README, the docs and each `--help`.
//!
//! In a `console` block, a line that starts with `$ ` is run and the lines under it must match what it prints. There
//! `[..]` stands for any text and `...` for any lines. The commands of one page share a folder.

use std::fs;

use crate::workspace::{PROJECT, Workspace};

fn pages() -> Vec<String> {
    let docs = fs::read_dir(format!("{PROJECT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths
        .chain([format!("{PROJECT}/README.md").into()])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn run_blocks(is_chosen: impl Fn(&str) -> bool) {
    let mut count = 0;
    for page in pages() {
        let workspace = Workspace::thorough();
        let blocks = page
            .split("```console")
            .skip(1)
            .map(|rest| rest.split_once("\n```").unwrap().0);
        for step in blocks
            .filter(|block| is_chosen(block))
            .flat_map(|block| block.split("\n$ ").skip(1))
        {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let finished = workspace.shell(&format!("exec 2>&1; {command}"));
            assert_eq!(
                finished.code == 2,
                expected.contains("error:"),
                "{command}: {}",
                finished.out
            );
            let printed = finished.out;
            snapbox::Assert::new()
                .normalize_paths(false)
                .eq(printed.trim_end(), expected.trim_end());
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_commands_in_the_docs_print_what_the_docs_say() {
    run_blocks(|block| !block.contains("examples/programs"));
}

#[test]
#[ignore = "needs gcc, g++, python3 and a JDK"]
fn the_commands_that_run_example_programs_do_too() {
    run_blocks(|block| block.contains("examples/programs"));
}

#[test]
#[ignore = "needs g++"]
fn every_help_has_examples_that_work() {
    for command in [
        "",
        "fuzz",
        "check",
        "generate",
        "solve",
        "validate",
        "show",
        "solvers",
        "init",
        "export",
        "audit",
        "merge",
        "completions",
    ] {
        let workspace = Workspace::new();
        let mut setup =
            "cp examples/programs/wrong/small_array.cpp solution.cpp; cp cases/valid/u-turn.in puzzle.in".to_owned();
        setup += match command {
            "check" => "; mkdir solutions; cp solution.cpp solutions",
            "validate" | "audit" => "; pipefuzz generate --cases 5 --out tests",
            "merge" => {
                "; for k in 0 1; do pipefuzz fuzz --seed 1 --cases 9 --shard $k/2 --out shard-$k; done"
            }
            _ => "",
        };
        workspace.shell(&setup).exits(0);
        let help = workspace
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Examples:")
            .out;
        for example in help
            .split_once("Examples:\n")
            .unwrap()
            .1
            .lines()
            .take_while(|line| !line.is_empty())
        {
            let example = example.trim().split("  ").next().unwrap();
            // The solution is wrong and the tests are weak, which only these commands report.
            let has_finding = ["check ", "audit ", "fuzz solution.cpp"]
                .iter()
                .any(|words| example.starts_with(&format!("pipefuzz {words}")));
            let finished = workspace.shell(example);
            assert_eq!(
                finished.code,
                i32::from(has_finding),
                "{example}: {}{}",
                finished.out,
                finished.err
            );
        }
    }
}
