//! Telling the files that are no one's solution: test data, tests and build scripts.

use std::collections::HashSet;

use pipefuzz_runner::compile::lexer::{split, tokens};
use pipefuzz_runner::compile::{Form, reads_input};

use super::tree::{self, Content, Folder, Node};

const IMPORTS: [&str; 5] = ["import", "from", "require", "uses", "include"];
/// A file with such a name is known by its folder.
pub(super) const USUAL_STEMS: [&str; 3] = ["main", "solution", "__main__"];
const TEST_FILES: [&str; 3] = ["in", "out", "ans"];
/// What lies beside programs, and is nobody's submission.
const OTHER_FILES: &str =
    "h hh hpp o d pyc class csv json toml lock yml yaml xml log ini bak orig swp";
const OTHER_NAMES: [&str; 10] = [
    "readme",
    "license",
    "licence",
    "makefile",
    "cmakelists",
    "requirements",
    "input",
    "output",
    "index",
    "thumbs",
];
const BUILD_SCRIPTS: [&str; 5] = [
    "gradlew",
    "gradle-wrapper.jar",
    "mvnw",
    "setup.py",
    "conftest.py",
];
/// A file that is named as a test is one if it imports one of these, or has one and reads no input.
const TESTING_WORDS: &str = "unittest pytest subprocess junit gtest doctest child_process spawnSync execSync describe testing";
const TEST_FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];

pub(super) fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn stem(node: &Node) -> &str {
    stem_and_extension(&node.own_name).0
}

pub(super) fn has_usual_stem(node: &Node) -> bool {
    USUAL_STEMS.contains(&stem(node).to_lowercase().as_str())
}

pub(super) fn is_no_submission(node: &Node) -> bool {
    if matches!(node.content, Content::Part(_)) {
        // A student may hand in nothing but notes.
        return !node.own_name.ends_with(".md")
            || OTHER_NAMES.contains(&stem(node).to_lowercase().as_str());
    }
    let name = node.own_name.to_lowercase();
    let (stem, extension) = stem_and_extension(&name);
    let is_listed =
        TEST_FILES.contains(&extension) || OTHER_FILES.split(' ').any(|other| other == extension);
    matches!(node.content, Content::Other | Content::Text(_))
        && (is_listed || OTHER_NAMES.contains(&stem) || name.ends_with(['~', '#']))
}

pub(super) fn is_test_data(folder: &Folder) -> bool {
    let files = tree::files(folder);
    files
        .iter()
        .any(|file| stem_and_extension(&file.own_name).1 == "in")
        && files.iter().all(|file| is_no_submission(file))
}

/// Removes tests, build scripts and what editors leave, except in the folders that `is_spared`.
pub(super) fn leave_out_tools(
    folder: &mut Folder,
    is_test_folder: bool,
    is_spared: &dyn Fn(&Folder) -> bool,
) {
    let mut programs = HashSet::new();
    if folder
        .values()
        .any(|node| is_test_folder || is_named_as_a_test(stem(node)))
    {
        for node in folder.values() {
            if node
                .source()
                .is_some_and(|(source, language)| language.is_whole_program(&source.text))
            {
                programs.insert(stem(node));
            }
        }
    }
    let mut tools = HashSet::new();
    for (key, node) in folder.iter() {
        let may_be_test = is_test_folder || is_named_as_a_test(stem(node));
        if BUILD_SCRIPTS.contains(&node.own_name.as_str())
            || stem(node) == "tempCodeRunnerFile"
            || (may_be_test && is_test(node, &programs))
        {
            tools.insert(key.clone());
        }
    }
    folder.retain(|key, node| {
        let Content::Folder(inner) = &mut node.content else {
            return !tools.contains(key);
        };
        let is_test_folder = is_test_folder || TEST_FOLDERS.contains(&key.as_str());
        let was_empty = inner.is_empty();
        if !is_spared(inner) {
            leave_out_tools(inner, is_test_folder, is_spared);
        }
        // A folder that held only tests or only Gradle's wrapper goes with them.
        let is_for_tools =
            is_test_folder || (!was_empty && ["gradle", "wrapper"].contains(&key.as_str()));
        !(is_for_tools && inner.is_empty())
    });
}

fn is_named_as_a_test(stem: &str) -> bool {
    let is_word = |word: &str| ["test", "tests", "spec"].contains(&word.to_lowercase().as_str());
    stem.split(['_', '.', '-']).any(is_word)
        || stem.starts_with("Test")
        || stem.trim_end_matches('s').ends_with("Test")
}

/// Students call their programs `test.py` too, so the text must agree with the name. `programs` are the stems beside it.
fn is_test(node: &Node, programs: &HashSet<&str>) -> bool {
    let Some((source, language)) = node
        .source()
        .filter(|(_, language)| language.form != Form::Binary)
    else {
        return false;
    };
    let code = split(&source.text, language.line_comment).code;
    let is_testing = |token: &&str| TESTING_WORDS.split(' ').any(|word| word == *token);
    let has_checks = tokens(&code).iter().any(is_testing)
        || code.contains("assert")
        || code.contains("def test");
    imported_by(node)
        .iter()
        .any(|module| is_testing(module) || programs.contains(module))
        || (has_checks && !reads_input(&code))
}

/// The words in its lines that import something.
fn imported_by(node: &Node) -> Vec<&str> {
    let mut words = Vec::new();
    let text = node.source().map_or("", |(source, _)| &source.text);
    for line in text
        .lines()
        .filter(|line| IMPORTS.iter().any(|word| line.contains(word)))
        .map(tokens)
    {
        let is_comment = matches!(line[..], ["/", "/", ..])
            || matches!(line[..], ["#", word, ..] if word != "include");
        if !is_comment && line.iter().any(|token| IMPORTS.contains(token)) {
            words.extend(line);
        }
    }
    // `main.py` beside an old `solution/main.py` imports nothing from it.
    words.retain(|word| *word != stem(node));
    words
}
