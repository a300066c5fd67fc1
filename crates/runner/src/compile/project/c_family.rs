//! C and C++: the headers that a program includes, and the sources that define what those declare.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::by_name::Names;
use super::{COPIES, Gathering, Project, Role, folder_of, has_extension};
use crate::compile::Language;
use crate::compile::lexer::{split, tokens};

const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"];
const USUAL_FOLDERS: [&str; 5] = ["", "include", "inc", "src", "lib"];

pub(super) fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

fn languages() -> [&'static Language; 2] {
    [
        &crate::compile::languages::C,
        &crate::compile::languages::CPP,
    ]
}

/// The folders of a project in which the compiler looks for headers.
fn searched_folders(project: &Project) -> impl Iterator<Item = &str> {
    let own = project
        .main
        .rsplit_once('/')
        .map_or("", |(folder, _)| folder);
    [own].into_iter().chain(USUAL_FOLDERS)
}

/// Those folders as they lie in a build.
pub(in crate::compile) fn header_folders(project: &Project) -> Vec<String> {
    let folders = searched_folders(project);
    folders.map(|folder| format!("{COPIES}/{folder}")).collect()
}

/// Those of them that have a header somewhere below.
pub(in crate::compile) fn folders_with_headers(project: &Project) -> BTreeSet<&str> {
    let mut folders = BTreeSet::new();
    for part in &project.parts {
        let path = Path::new(&part.path);
        if is_header(path) {
            folders.extend(searched_folders(project).filter(|folder| path.starts_with(folder)));
        }
    }
    folders
}

/// What a file says outside its functions.
#[derive(Default)]
struct Outline {
    defined: HashSet<String>,
    /// Declared with no body, and used.
    promised: HashSet<String>,
}

pub(in crate::compile) fn gather(gathering: &mut Gathering) {
    gathering.widen_past_src();
    let mut names = Names::default();
    let mut promised = HashSet::new();
    let mut headers = BTreeSet::new();
    let mut next = 0;
    while gathering.source(next).is_some() {
        while let Some((file, text)) = gathering.source(next) {
            take_includes(gathering, &file, &text);
            let code = code_of(&text);
            let words = tokens(&code);
            let outline = Outline::of(&words);
            names.used.extend(words.iter().map(|&word| word.to_owned()));
            names.declared.extend(outline.defined);
            promised.extend(outline.promised);
            if is_header(&file) {
                headers.insert(file);
            }
            next += 1;
        }
        promised.retain(|name| !names.declared.contains(name));
        if headers.is_empty() && promised.is_empty() {
            return;
        }
        for file in next_sources(gathering, &headers, &names, &promised) {
            gathering.take(&file, Role::Unit);
        }
    }
}

fn take_includes(gathering: &mut Gathering, file: &Path, text: &str) {
    for line in text.lines() {
        let Some(name) = included(line) else { continue };
        let is_source = languages()
            .iter()
            .any(|language| has_extension(name, language.extensions));
        if !is_source && !is_header(name) {
            continue;
        }
        let mut folders = vec![
            folder_of(file).to_owned(),
            folder_of(&gathering.main).to_owned(),
        ];
        folders.extend(USUAL_FOLDERS.map(|folder| gathering.root.join(folder)));
        for folder in folders {
            if gathering.take(&folder.join(name), Role::Included) {
                break;
            }
        }
    }
}

fn included(line: &str) -> Option<&Path> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let quoted = directive.strip_prefix("include")?.trim_start();
    let (name, _) = quoted.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some(Path::new(name)).filter(|name| name.is_relative())
}

/// The likeliest sources come first, so that an old copy beside one of them is left out.
fn next_sources(
    gathering: &Gathering,
    headers: &BTreeSet<PathBuf>,
    names: &Names,
    promised: &HashSet<String>,
) -> Vec<PathBuf> {
    let finder = gathering.finder;
    let mut folders = BTreeSet::from([folder_of(&gathering.main).to_owned()]);
    folders.extend(headers.iter().map(|header| folder_of(header).to_owned()));
    for name in ["src", "lib"] {
        folders.extend(gathering.folders_below(&gathering.root.join(name), |_| true));
    }
    let mut namesakes = Vec::new();
    let mut helpers = Vec::new();
    let mut programs = Vec::new();
    let defines = |file: &Path, is_wanted: &dyn Fn(&String) -> bool| {
        let code = code_of(&finder.text(file).unwrap_or_default());
        Outline::of(&tokens(&code)).defined.iter().any(is_wanted)
    };
    for folder in &folders {
        for language in languages() {
            let sources = finder.sources(folder, language);
            for file in sources
                .helpers
                .iter()
                .filter(|file| !gathering.has_taken(file))
            {
                if headers
                    .iter()
                    .any(|header| header.file_stem() == file.file_stem())
                {
                    namesakes.push(file.clone());
                } else if defines(file, &|name| names.lacks(name)) {
                    helpers.push(file.clone());
                }
            }
            // Another program is taken only if it must be. Its `main` may then stand behind an `#ifdef`.
            for file in &sources.programs {
                let is_namesake = headers
                    .iter()
                    .any(|header| header.file_stem() == file.file_stem());
                let is_needed = if is_namesake {
                    defines(file, &|name| names.lacks(name))
                } else {
                    !promised.is_empty() && defines(file, &|name| promised.contains(name))
                };
                if is_needed && !gathering.has_taken(file) {
                    programs.push(file.clone());
                }
            }
        }
    }
    programs.truncate(1);
    let mut kinds = [namesakes, helpers, programs].into_iter();
    kinds.find(|files| !files.is_empty()).unwrap_or_default()
}

/// Without comments, strings and the preprocessor's lines.
fn code_of(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    split(&lines.join("\n"), "//").code
}

impl Outline {
    fn of(words: &[&str]) -> Outline {
        let mut outline = Outline::default();
        let mut start = 0;
        let mut depth = 0_usize;
        for (at, &word) in words.iter().enumerate() {
            let statement = &words[start..at];
            match word {
                "{" if depth == 0
                    && (statement.contains(&"namespace") || statement == ["extern"]) => {}
                "{" | ";" if depth == 0 => {
                    outline.read(statement, word == "{");
                    depth += usize::from(word == "{");
                }
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => continue,
            }
            start = at + 1;
        }
        outline.promised.retain(|name| {
            !outline.defined.contains(name) && words.iter().filter(|word| *word == name).count() > 1
        });
        outline
    }

    fn read(&mut self, statement: &[&str], has_body: bool) {
        let is_type = ["struct", "class", "enum", "union"]
            .iter()
            .any(|word| statement.starts_with(&[word]));
        let head = statement
            .split(|&word| word == "=")
            .next()
            .unwrap_or_default();
        let parameters = head.iter().position(|&word| word == "(");
        if statement.contains(&"typedef")
            || statement.contains(&"using")
            || (is_type && has_body && parameters.is_none())
        {
            return;
        }
        let mut names = Vec::new();
        match parameters {
            Some(at) => names.extend(head[..at].last()),
            None => {
                for declarator in statement.split(|&word| word == ",") {
                    let name = declarator.split(|word| ["=", "["].contains(word)).next();
                    names.extend(name.and_then(<[&str]>::last));
                }
            }
        }
        let is_promise = !has_body && (parameters.is_some() || statement.contains(&"extern"));
        for name in names {
            let name: &str = name;
            if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
                continue;
            }
            if is_promise {
                self.promised.insert(name.into());
            } else {
                self.defined.insert(name.into());
            }
        }
    }
}
