//! Telling a program from a file that is only part of one, or is no one's work.

use pipefuzz_runner::compile::Form;
use pipefuzz_runner::compile::lexer::{split, tokens};
use pipefuzz_runner::program::hints;

use super::tree::{self, Content, Folder, Node};

const IMPORTS: [&str; 5] = ["import", "from", "require", "uses", "include"];
const PRINTS: [&str; 5] = ["print", "stdout", "console", "writeln", "write"];
const TEST_FILES: [&str; 3] = ["in", "out", "ans"];
/// What lies beside programs, and is nobody's submission.
const OTHER_FILES: &str = "h hh hpp o d pyc class csv json toml lock yml yaml xml log ini bak orig swp";
const OTHER_NAMES: [&str; 10] =
    ["readme", "license", "licence", "makefile", "cmakelists", "requirements", "input", "output", "index", "thumbs"];
const BUILD_SCRIPTS: [&str; 6] = ["gradlew", "mvnw", "setup.py", "conftest.py", "__init__.py", "build.rs"];
/// A file that is named as a test and has one of these words is one, even if it reads input.
const TESTING_WORDS: &str = "unittest pytest subprocess junit gtest doctest spawnSync execSync describe testing";
const TEST_FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];

pub(super) fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn stem(node: &Node) -> &str {
    stem_and_extension(&node.own_name).0
}

pub(super) fn is_no_submission(node: &Node) -> bool {
    let name = node.own_name.to_lowercase();
    let (stem, extension) = stem_and_extension(&name);
    let is_listed = TEST_FILES.contains(&extension) || OTHER_FILES.split(' ').any(|other| other == extension);
    matches!(node.content, Content::Other | Content::Text(_))
        && (is_listed || OTHER_NAMES.contains(&stem) || name.ends_with(['~', '#']))
}

pub(super) fn is_test_data(folder: &Folder) -> bool {
    let files = tree::files(folder);
    files.iter().any(|(file, _)| stem_and_extension(&file.own_name).1 == "in")
        && files.iter().all(|(file, _)| is_no_submission(file))
}

/// Removes tests, build scripts and what editors leave.
pub(super) fn leave_out_tools(folder: &mut Folder, is_test_folder: bool) {
    let files: Vec<&Node> = folder.values().collect();
    let is_tool = |node: &Node| {
        BUILD_SCRIPTS.contains(&node.own_name.as_str())
            || stem(node) == "tempCodeRunnerFile"
            || ((is_test_folder || is_named_as_a_test(stem(node))) && is_test(node, &files))
    };
    let tools: Vec<String> = folder.iter().filter(|(_, node)| is_tool(node)).map(|(key, _)| key.clone()).collect();
    folder.retain(|key, node| {
        let Content::Folder(inner) = &mut node.content else { return !tools.contains(key) };
        let is_test_folder = is_test_folder || TEST_FOLDERS.contains(&key.as_str());
        leave_out_tools(inner, is_test_folder);
        !(is_test_folder && inner.is_empty())
    });
}

fn is_named_as_a_test(stem: &str) -> bool {
    let is_word = |word: &str| ["test", "tests", "spec"].contains(&word.to_lowercase().as_str());
    stem.split(['_', '.', '-']).any(is_word) || stem.starts_with("Test") || stem.trim_end_matches('s').ends_with("Test")
}

/// Students call their programs `test.py` too, so the text must agree with the name.
fn is_test(node: &Node, all: &[&Node]) -> bool {
    let Some((source, language)) = node.source().filter(|(_, language)| language.form != Form::Binary) else {
        return false;
    };
    let code = split(&source.text, language.line_comment).code;
    let is_testing = |token: &&str| TESTING_WORDS.split(' ').any(|word| word == *token);
    tokens(&code).iter().any(is_testing)
        || others(node, all).any(|other| imports(node, other) && is_whole(other))
        || (!hints::reads_input(&code) && (code.contains("assert") || code.contains("def test")))
}

/// Whether another of one person's files is the program that this one serves.
pub(super) fn is_part(node: &Node, all: &[&Node]) -> bool {
    match form(node) {
        None => false,
        Some(Form::StartsAt(name)) => !has_token(node, name) && others(node, all).any(is_whole),
        Some(Form::Script) => others(node, all).any(|other| imports(other, node)),
        Some(Form::Binary) => others(node, all).any(|other| form(other) != Some(Form::Binary)),
    }
}

/// The same among many people's files. One may be called `math.py` by chance, so more must speak for it.
pub(super) fn is_loose_part(node: &Node, all: &[&Node]) -> bool {
    let Some((_, language)) = node.source() else { return false };
    let uses = |other: &Node| {
        let is_alike = other.source().is_some_and(|(_, its_language)| std::ptr::eq(language, its_language));
        let names_class = language.form != Form::Script && is_alike && has_token(other, stem(node));
        imports(other, node) || (names_class && !stem(node).eq_ignore_ascii_case("main"))
    };
    !is_whole(node) && others(node, all).any(uses)
}

fn form(node: &Node) -> Option<Form> {
    node.source().map(|(_, language)| language.form)
}

/// The other sources.
fn others<'a>(node: &'a Node, all: &'a [&Node]) -> impl Iterator<Item = &'a Node> {
    all.iter().copied().filter(move |other| other.name != node.name && other.source().is_some())
}

fn has_token(node: &Node, token: &str) -> bool {
    node.source().is_some_and(|(source, language)| {
        source.text.contains(token) && tokens(&split(&source.text, language.line_comment).code).contains(&token)
    })
}

fn is_whole(node: &Node) -> bool {
    node.source().is_some_and(|(source, language)| match language.form {
        Form::StartsAt(name) => has_token(node, name),
        Form::Script => {
            let code = split(&source.text, language.line_comment).code.to_lowercase();
            hints::reads_input(&code) && tokens(&code).iter().any(|token| PRINTS.contains(token))
        }
        Form::Binary => true,
    })
}

fn imports(importer: &Node, module: &Node) -> bool {
    let (stem, text) = (stem(module), importer.source().map_or("", |(source, _)| &source.text));
    let mut lines = text.lines().filter(|line| line.contains(stem)).map(tokens);
    let is_comment =
        |line: &[&str]| matches!(line, ["/", "/", ..]) || matches!(line, ["#", word, ..] if *word != "include");
    // `main.py` beside an old `solution/main.py` imports nothing from it.
    stem != self::stem(importer)
        && lines
            .any(|line| !is_comment(&line) && line.contains(&stem) && line.iter().any(|token| IMPORTS.contains(token)))
}
