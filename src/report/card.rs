//! The `README.md` of a data set. Hugging Face's loader reads the YAML at its top.

use pipefuzz_common::units;
use pipefuzz_generator::{Block, Shape};

use crate::generate::{Mix, ROUTES, SIZES};

/// The name, the type and the meaning of each.
const FIELDS: [(&str, &str, &str); 10] = [
    ("case", "int64", "Its number among the seed's puzzles"),
    (
        "input",
        "string",
        "The puzzle: a line with its rows and columns, and then the board",
    ),
    (
        "answer",
        "string",
        "The row, the column and the block that is missing",
    ),
    ("rows", "int64", "The height of the board"),
    ("cols", "int64", "The width of the board"),
    (
        "steps",
        "int64",
        "The blocks that the gas passes. A crossing counts twice",
    ),
    (
        "shape",
        "string",
        "The family of its route, or null if it was enumerated",
    ),
    (
        "profile",
        "string",
        "The narrowest reading of the task that allows it",
    ),
    (
        "traits",
        "list of string",
        "What makes it doubtful under a narrower reading",
    ),
    ("crossings", "int64", "The `+` blocks of the completed plan"),
];

pub(crate) fn card(command: &str, parts: &[(&str, Mix)]) -> String {
    let mut text = String::from(
        "---\npretty_name: CIJEVI pipe puzzles\nconfigs:\n- config_name: default\n  data_files:\n",
    );
    for (name, _) in parts {
        text += &format!("  - split: {name}\n    path: {name}.jsonl\n");
    }
    // A loader cannot guess the type of a field that is empty or null all through a file.
    text += "dataset_info:\n  features:\n";
    for (name, kind, _) in FIELDS {
        let kind = kind
            .strip_prefix("list of ")
            .map_or(format!("dtype: {kind}"), |item| format!("sequence: {item}"));
        text += &format!("  - name: {name}\n    {kind}\n");
    }
    text += &format!(
        "---\n\n# CIJEVI pipe puzzles\n\n\
         A pipe runs from `M` to `Z` on a grid, one block is erased, and the answer names it. The task is from COCI 2008/09.\n\n\
         No puzzle is here twice, and no two parts share a plan. So no puzzle is one of another part that was only moved, \
         turned or mirrored, or that has another block erased.\n\n\
         pipefuzz {} made the set with this command:\n\n    {command}\n\n\
         ## Fields\n\n| Field | Type | Meaning |\n| --- | --- | --- |\n",
        env!("CARGO_PKG_VERSION")
    );
    for (name, kind, meaning) in FIELDS {
        text += &format!("| `{name}` | {kind} | {meaning} |\n");
    }
    text + "\n## Mix\n\n" + &mix_table(parts)
}

fn mix_table(parts: &[(&str, Mix)]) -> String {
    let row = |label: &str, cell: &dyn Fn(&(&str, Mix)) -> String| {
        let cells: Vec<String> = parts.iter().map(cell).collect();
        format!("| {label} | {} |\n", cells.join(" | "))
    };
    let mut table = row("", &|(name, _)| name.to_string()) + &row("---", &|_| "---".into());
    table += &row("puzzles", &|(_, mix)| units::count(mix.count));
    let shapes = Shape::ALL.iter().map(|shape| format!("shape `{shape}`"));
    let headings: [Vec<String>; 4] = [
        ranges(&SIZES, "cells"),
        ranges(&ROUTES, "steps"),
        shapes.chain(["enumerated".into()]).collect(),
        Block::ALL
            .map(|block| format!("answer `{block}`").replace('|', "\\|"))
            .into(),
    ];
    for (heading, labels) in headings.iter().enumerate() {
        for (class, label) in labels.iter().enumerate() {
            let count = |mix: &Mix| mix.classes[heading][class];
            if parts.iter().any(|(_, mix)| count(mix) > 0) {
                table += &row(label, &|(_, mix)| {
                    format!("{:.1}%", 100.0 * count(mix) as f64 / mix.count as f64)
                });
            }
        }
    }
    table
}

fn ranges(bounds: &[usize], unit: &str) -> Vec<String> {
    let mut labels = Vec::new();
    let mut below = 0;
    for &most in bounds {
        labels.push(match most {
            usize::MAX => format!("over {below} {unit}"),
            _ => format!("{} to {most} {unit}", below + 1),
        });
        below = most;
    }
    labels
}
