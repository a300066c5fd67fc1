//! What a package holds besides its tests: the statement, the validator and the solutions.

use pipefuzz_generator::Profile;

use super::Package;
use crate::selection::TestSet;

pub(super) const ANSWER_VALIDATOR: &str = include_str!("templates/answer_validator.cpp");
const INPUT_VALIDATOR: &str = include_str!("templates/input_validator.cpp");
const ACCEPTED: &str = include_str!("templates/accepted.cpp");
const STATEMENT: &str = include_str!("templates/statement.md");
const SAMPLES: usize = 2;

/// Each wrong solution, with the built-in solver that makes the same mistake.
const WRONG: [(&str, &str, &str); 4] = [
    ("faulty/never-plus", "never_plus.cpp", include_str!("templates/wrong/never_plus.cpp")),
    ("faulty/any-block-opens", "any_block_opens.cpp", include_str!("templates/wrong/any_block_opens.cpp")),
    ("faulty/counts-cities", "counts_cities.cpp", include_str!("templates/wrong/counts_cities.cpp")),
    ("faulty/ignores-cities", "ignores_cities.cpp", include_str!("templates/wrong/ignores_cities.cpp")),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Sample,
    Secret(Profile),
}

/// The group of each test. The samples are the smallest strict boards that are more than a line.
pub(super) fn groups(set: &TestSet) -> Vec<Group> {
    let mut groups: Vec<Group> = set.tests.iter().map(|test| Group::Secret(test.puzzle.profile())).collect();
    let mut by_fitness: Vec<usize> = (0..groups.len()).collect();
    by_fitness.sort_by_key(|&index| {
        let puzzle = &set.tests[index].puzzle;
        (puzzle.cells() > 64, puzzle.profile(), puzzle.grid().rows().min(puzzle.grid().cols()) == 1)
    });
    by_fitness.into_iter().take(SAMPLES.min(groups.len() / 2)).for_each(|index| groups[index] = Group::Sample);
    groups
}

/// A wrong solution goes in only if the set fails it, since the tools check that.
pub(super) fn add_solutions(package: &mut Package, set: &TestSet) {
    package.add("submissions/accepted/neighbors.cpp", ACCEPTED);
    for (_, file, source) in WRONG.into_iter().filter(|&(twin, ..)| set.kills(twin) > 0) {
        package.add(format!("submissions/wrong_answer/{file}"), source);
    }
}

pub(super) fn input_validator(profile: Profile) -> String {
    INPUT_VALIDATOR.replace("PROFILE = LOOSE;", &format!("PROFILE = {};", profile.name().to_uppercase()))
}

/// The statement in Markdown.
pub(super) fn statement(profile: Profile) -> String {
    let guarantee = match profile {
        Profile::Strict => {
            "In the complete plan, each city is beside exactly one block, the one that opens onto it. \
             That block was not erased, and the two cities are not beside each other."
        }
        Profile::Statement => {
            "In the input, each city is beside exactly one block, and that block opens onto it. \
             The two cities may be beside each other, and the erased block may have been beside a city."
        }
        _ => {
            "Nothing more is promised. The erased block may be one that opens onto a city, a block may be beside \
             a city without opening onto it, and the two cities may be beside each other."
        }
    };
    STATEMENT.replace("{guarantee}", guarantee)
}

/// The statement in LaTeX. It uses only headings, one list, and code in backticks.
pub(super) fn statement_in_latex(profile: Profile) -> String {
    let paragraph = |text: &str| match text.split_once(' ') {
        Some(("#", title)) => format!("\\problemname{{{title}}}"),
        Some(("##", title)) => format!("\\section*{{{title}}}"),
        Some(("*", _)) => format!("\\begin{{itemize}}\n{}\n\\end{{itemize}}", text.replace("* ", "\\item ")),
        _ => text.to_owned(),
    };
    let text = statement(profile).trim_end().split("\n\n").map(paragraph).collect::<Vec<_>>().join("\n\n") + "\n";
    text.split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { format!("\\texttt{{{part}}}") } else { part.into() })
        .collect()
}
