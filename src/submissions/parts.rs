//! Telling a program from a file that is only part of one, or is no one's work.

use pipefuzz_runner::compile::lexer::{split, tokens};
use pipefuzz_runner::compile::{Form, Language, Source};
use pipefuzz_runner::program::hints;

use super::tree::{self, Content, Folder, Node, file_name};

const IMPORTS: [&str; 5] = ["import", "from", "require", "uses", "include"];
const PRINTS: [&str; 5] = ["print", "stdout", "console", "writeln", "write"];
const TEST_FILES: [&str; 3] = ["in", "out", "ans"];
/// What lies beside programs, and is nobody's submission.
const OTHER_FILES: [&str; 16] =
    ["h", "hh", "hpp", "o", "d", "pyc", "class", "csv", "json", "toml", "lock", "yml", "yaml", "xml", "log", "ini"];
const OTHER_NAMES: [&str; 10] =
    ["readme", "license", "licence", "makefile", "cmakelists", "requirements", "input", "output", "index", "thumbs"];

fn stem_and_extension(name: &str) -> (&str, &str) {
    file_name(name).rsplit_once('.').unwrap_or((file_name(name), ""))
}

pub(super) fn is_no_submission(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, extension) = stem_and_extension(&name);
    TEST_FILES.contains(&extension) || OTHER_FILES.contains(&extension) || OTHER_NAMES.contains(&stem)
}

pub(super) fn is_test_data(folder: &Folder) -> bool {
    let files = tree::files(folder);
    files.iter().any(|(file, _)| stem_and_extension(&file.name).1 == "in")
        && files.iter().all(|(file, _)| is_no_submission(&file.name))
}

/// Whether another of one person's files is the program that this one serves.
pub(super) fn is_part(node: &Node, all: &[&Node]) -> bool {
    let Content::Source { source, language, .. } = &node.content else { return false };
    match language.form {
        Form::StartsAt(name) => !has_token(source, language, name) && others(node, all).any(is_whole),
        Form::Script => others(node, all).any(|(other, _)| imports(other, source)),
        Form::Binary => others(node, all).any(|(_, language)| language.form != Form::Binary),
    }
}

/// The same among many people's files. One may be called `math.py` by chance, so more must speak for it.
pub(super) fn is_loose_part(node: &Node, all: &[&Node]) -> bool {
    let Content::Source { source, language, .. } = &node.content else { return false };
    let stem = stem_and_extension(&source.name).0;
    let uses = |(other, its_language): (&Source, &Language)| {
        let names_class = language.form != Form::Script && has_token(other, its_language, stem);
        imports(other, source)
            || (std::ptr::eq(*language, its_language) && names_class && !stem.eq_ignore_ascii_case("main"))
    };
    !is_whole((source, language)) && others(node, all).any(uses)
}

fn others<'a>(node: &'a Node, all: &'a [&Node]) -> impl Iterator<Item = (&'a Source, &'a Language)> {
    all.iter().filter(move |other| other.name != node.name).filter_map(|other| match &other.content {
        Content::Source { source, language, .. } => Some((source, *language)),
        _ => None,
    })
}

fn has_token(source: &Source, language: &Language, token: &str) -> bool {
    source.text.contains(token) && tokens(&split(&source.text, language.line_comment).code).contains(&token)
}

fn is_whole((source, language): (&Source, &Language)) -> bool {
    match language.form {
        Form::StartsAt(name) => has_token(source, language, name),
        Form::Script => {
            let code = split(&source.text, language.line_comment).code.to_lowercase();
            hints::reads_input(&code) && tokens(&code).iter().any(|token| PRINTS.contains(token))
        }
        Form::Binary => true,
    }
}

fn imports(importer: &Source, module: &Source) -> bool {
    let stem = stem_and_extension(&module.name).0;
    let mut lines = importer.text.lines().filter(|line| line.contains(stem)).map(tokens);
    let is_comment =
        |line: &[&str]| matches!(line, ["/", "/", ..]) || matches!(line, ["#", word, ..] if *word != "include");
    // `main.py` beside an old `solution/main.py` imports nothing from it.
    stem != stem_and_extension(&importer.name).0
        && lines
            .any(|line| !is_comment(&line) && line.contains(&stem) && line.iter().any(|token| IMPORTS.contains(token)))
}
