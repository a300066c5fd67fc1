//! Telling a program from a file that is only part of one, or is no one's work.

use std::collections::HashSet;

use pipefuzz_runner::compile::Form;
use pipefuzz_runner::compile::lexer::{split, tokens};
use pipefuzz_runner::program::hints;

use super::tree::{self, Content, Folder, Node};

const IMPORTS: [&str; 5] = ["import", "from", "require", "uses", "include"];
const PRINTS: [&str; 5] = ["print", "stdout", "console", "writeln", "write"];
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
const BUILD_SCRIPTS: [&str; 7] = [
    "gradlew",
    "gradle-wrapper.jar",
    "mvnw",
    "setup.py",
    "conftest.py",
    "__init__.py",
    "build.rs",
];
/// A file that is named as a test and has one of these words is one, even if it reads input.
const TESTING_WORDS: &str =
    "unittest pytest subprocess junit gtest doctest spawnSync execSync describe testing";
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
    let is_listed =
        TEST_FILES.contains(&extension) || OTHER_FILES.split(' ').any(|other| other == extension);
    matches!(node.content, Content::Other | Content::Text(_))
        && (is_listed || OTHER_NAMES.contains(&stem) || name.ends_with(['~', '#']))
}

pub(super) fn is_test_data(folder: &Folder) -> bool {
    let files = tree::files(folder);
    files
        .iter()
        .any(|(file, _)| stem_and_extension(&file.own_name).1 == "in")
        && files.iter().all(|(file, _)| is_no_submission(file))
}

/// Removes tests, build scripts and what editors leave.
pub(super) fn leave_out_tools(folder: &mut Folder, is_test_folder: bool) {
    let neighbors = Neighbors::of(folder.values());
    let mut tools = HashSet::new();
    for (key, node) in folder.iter() {
        let may_be_test = is_test_folder || is_named_as_a_test(stem(node));
        if BUILD_SCRIPTS.contains(&node.own_name.as_str())
            || stem(node) == "tempCodeRunnerFile"
            || (may_be_test && neighbors.is_test(node))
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
        leave_out_tools(inner, is_test_folder);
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

/// What some files say of each other. Each is read once, so that the time stays linear in their number.
#[derive(Default)]
pub(super) struct Neighbors<'a> {
    /// The paths of those that are a program by themselves.
    whole: HashSet<&'a str>,
    whole_stems: HashSet<&'a str>,
    has_text: bool,
    /// The stems that some file imports, other than its own.
    imported: HashSet<&'a str>,
    /// Each language and stem for which another file in that language has the stem as a word.
    mentioned: HashSet<(&'static str, &'a str)>,
}

impl<'a> Neighbors<'a> {
    pub(super) fn of(files: impl Iterator<Item = &'a Node>) -> Neighbors<'a> {
        let sources: Vec<&Node> = files.filter(|node| node.source().is_some()).collect();
        let mut neighbors = Neighbors::default();
        if sources.len() < 2 {
            return neighbors;
        }
        let stems: HashSet<&str> = sources.iter().map(|node| stem(node)).collect();
        for node in sources {
            let Some((source, language)) = node.source() else {
                continue;
            };
            let code = split(&source.text, language.line_comment).code;
            let words = tokens(&code);
            if is_whole(language.form, &code, &words) {
                neighbors.whole.insert(&node.name);
                neighbors.whole_stems.insert(stem(node));
            }
            neighbors.has_text |= language.form != Form::Binary;
            neighbors.imported.extend(imported_by(node));
            for &mentioned in words.iter().filter_map(|word| stems.get(*word)) {
                if language.form != Form::Script && mentioned != stem(node) {
                    neighbors
                        .mentioned
                        .insert((language.extensions[0], mentioned));
                }
            }
        }
        neighbors
    }

    /// Students call their programs `test.py` too, so the text must agree with the name.
    fn is_test(&self, node: &Node) -> bool {
        let Some((source, language)) = node
            .source()
            .filter(|(_, language)| language.form != Form::Binary)
        else {
            return false;
        };
        let code = split(&source.text, language.line_comment).code;
        let is_testing = |token: &&str| TESTING_WORDS.split(' ').any(|word| word == *token);
        tokens(&code).iter().any(is_testing)
            || imported_by(node)
                .iter()
                .any(|module| self.whole_stems.contains(module))
            || (!hints::reads_input(&code)
                && (code.contains("assert") || code.contains("def test")))
    }

    /// Whether another of one person's files is the program that this one serves.
    pub(super) fn is_part(&self, node: &Node) -> bool {
        match node.source().map(|(_, language)| language.form) {
            None => false,
            Some(Form::StartsAt(_)) => {
                !self.whole.is_empty() && !self.whole.contains(node.name.as_str())
            }
            Some(Form::Script) => self.imported.contains(stem(node)),
            Some(Form::Binary) => self.has_text,
        }
    }

    /// The same among many people's files. One may be called `math.py` by chance, so more must speak for it.
    pub(super) fn is_loose_part(&self, node: &Node) -> bool {
        let Some((_, language)) = node.source() else {
            return false;
        };
        let is_class_in_use = self
            .mentioned
            .contains(&(language.extensions[0], stem(node)))
            && !stem(node).eq_ignore_ascii_case("main");
        !self.whole.contains(node.name.as_str())
            && (self.imported.contains(stem(node)) || is_class_in_use)
    }
}

fn is_whole(form: Form, code: &str, words: &[&str]) -> bool {
    match form {
        Form::StartsAt(name) => words.contains(&name),
        Form::Script => {
            let prints = words
                .iter()
                .any(|word| PRINTS.iter().any(|print| print.eq_ignore_ascii_case(word)));
            prints && hints::reads_input(code)
        }
        Form::Binary => true,
    }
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
