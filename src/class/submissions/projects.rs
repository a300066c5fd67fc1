//! Which of a folder's sources are programs, and which other files each of them uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pipefuzz_runner::compile::{Files, Finder, Form, Project};

use super::ProgramSpec;
use super::parts::has_usual_stem;
use super::tool_output;
use super::tree::{Content, Folder, Node};

/// A folder with one of these holds one person's work.
const MANIFESTS: [&str; 2] = ["Cargo.toml", "go.mod"];
pub(super) const PROJECT_SIGNS: [&str; 7] = [
    "src",
    "CMakeLists.txt",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "package.json",
];
/// A module may read and print as a program does. With more such files than this, a folder is no project.
const MOST_LIKE_PROGRAMS: usize = 8;

/// A folder as the top of a tree of files, so that no program can reach above it.
struct Tree<'a> {
    top: &'a Folder,
    /// The names at the top that nobody may use.
    hidden: HashSet<&'a str>,
}

impl Tree<'_> {
    fn node(&self, path: &Path) -> Option<&Node> {
        let name = path.file_name()?.to_str()?;
        self.folder(path.parent()?)?.get(name)
    }

    fn folder(&self, path: &Path) -> Option<&Folder> {
        if path.parent().is_none() {
            return Some(self.top);
        }
        self.node(path)?.folder()
    }
}

impl Files for Tree<'_> {
    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let is_hidden = |name: &str| {
            let first = folder.iter().nth(1).and_then(|first| first.to_str());
            self.hidden.contains(first.unwrap_or(name))
        };
        let mut names = Vec::new();
        for (name, node) in self.folder(folder).into_iter().flatten() {
            if !is_hidden(name) {
                names.push((name.clone(), node.folder().is_some()));
            }
        }
        names
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        match &self.node(file)?.content {
            Content::Source { source, .. } => Some(source.text.as_bytes().into()),
            Content::Part(bytes) => Some(bytes.clone()),
            _ => None,
        }
    }
}

/// A file that may be a program.
pub(super) struct Found<'a> {
    pub(super) node: &'a Node,
    pub(super) spec: ProgramSpec,
    path: PathBuf,
    is_whole: bool,
}

impl<'a> Found<'a> {
    fn of(node: &'a Node, path: PathBuf, finder: &Finder) -> Option<Found<'a>> {
        let spec = match &node.content {
            Content::Executable(path) => ProgramSpec::Executable(path.clone()),
            Content::ArchivedExecutable(bytes) => ProgramSpec::ArchivedExecutable {
                name: node.name.clone(),
                bytes: Arc::clone(bytes),
            },
            Content::Source {
                source,
                language,
                path: on_disk,
            } => ProgramSpec::Source {
                source: finder.with_project(source.clone(), &path, language),
                language,
                path: on_disk.clone(),
            },
            Content::Unreadable(reason) => ProgramSpec::Unreadable {
                name: node.name.clone(),
                reason: reason.clone(),
            },
            _ => return None,
        };
        Some(Found {
            node,
            spec,
            path,
            is_whole: is_whole(node),
        })
    }

    fn project(&self) -> Option<&Project> {
        match &self.spec {
            ProgramSpec::Source { source, .. } => source.project.as_deref(),
            _ => None,
        }
    }

    fn used_files(&self) -> Vec<PathBuf> {
        let Some(project) = self.project() else {
            return Vec::new();
        };
        project
            .parts
            .iter()
            .map(|part| project.root.join(&part.path))
            .collect()
    }

    fn form(&self) -> Option<Form> {
        self.node.source().map(|(_, language)| language.form)
    }
}

fn is_whole(node: &Node) -> bool {
    node.source()
        .is_some_and(|(source, language)| language.is_whole_program(&source.text))
}

fn whole_programs(node: &Node) -> usize {
    match node.folder() {
        Some(folder) => folder.values().map(whole_programs).sum(),
        None => usize::from(is_whole(node)),
    }
}

/// The programs among one person's files.
pub(super) fn programs(folder: &Folder) -> Vec<Found<'_>> {
    let tree = Tree {
        top: folder,
        hidden: HashSet::new(),
    };
    let finder = Finder::new(&tree);
    let mut found = Vec::new();
    for (node, path) in tool_output::own_files(folder) {
        found.extend(Found::of(node, path, &finder));
    }
    let mut uses = HashSet::new();
    for user in &found {
        uses.extend(
            user.used_files()
                .into_iter()
                .map(|file| (user.path.clone(), file)),
        );
    }
    let mut imported = HashSet::new();
    for (user, file) in &uses {
        // A module may import the main file back.
        if !uses.contains(&(file.clone(), user.clone())) {
            imported.insert(file);
        }
    }
    let used: HashSet<&PathBuf> = uses.iter().map(|(_, file)| file).collect();
    let has_main = found
        .iter()
        .any(|each| each.is_whole && each.form() != Some(Form::Binary));
    let has_text = found
        .iter()
        .any(|each| each.form().is_some_and(|form| form != Form::Binary));
    found.retain(|each| match each.form() {
        Some(Form::StartsAt(_)) => each.is_whole || !has_main,
        Some(Form::Script) => {
            !imported.contains(&each.path)
                && (each.is_whole || has_usual_stem(each.node) || !used.contains(&each.path))
        }
        // What was built from the sources may be older than they are.
        Some(Form::Binary) => !has_text,
        None => {
            !(has_main
                && matches!(
                    each.spec,
                    ProgramSpec::Executable(_) | ProgramSpec::ArchivedExecutable { .. }
                ))
        }
    });
    found
}

/// Whether all that the folder holds is one project, and not several people's work.
pub(super) fn is_one_project(folder: &Folder) -> bool {
    let has = |names: &[&str]| names.iter().any(|name| folder.contains_key(*name));
    let like_programs: usize = folder.values().map(whole_programs).sum();
    if like_programs > MOST_LIKE_PROGRAMS {
        return false;
    }
    let found = programs(folder);
    let is_rooted_here = |each: &Found| {
        each.project()
            .is_some_and(|project| project.root.parent().is_none())
    };
    match &found[..] {
        [] => false,
        // One student must not get another's program by importing it.
        [only] if like_programs > usize::from(only.is_whole) && !has_usual_stem(only.node) => false,
        [only] => is_rooted_here(only) || (only.project().is_some() && has(&PROJECT_SIGNS)),
        several => {
            has(&MANIFESTS) && several.iter().all(is_rooted_here) && !folder.values().any(is_whole)
        }
    }
}

/// The programs that lie loose in a class's folder, and the names there that only serve them.
pub(super) fn loose_programs(folder: &Folder) -> (Vec<Found<'_>>, HashSet<String>) {
    let mut hidden = HashSet::new();
    for (name, node) in folder {
        if whole_programs(node) > 0 {
            hidden.insert(name.as_str());
        }
    }
    let tree = Tree {
        top: folder,
        hidden,
    };
    let finder = Finder::new(&tree);
    let mut found = Vec::new();
    let mut serving = HashSet::new();
    for (name, node) in folder {
        let Some(program) = Found::of(node, Path::new("/").join(name), &finder) else {
            continue;
        };
        for file in program.used_files() {
            serving.extend(
                file.iter()
                    .nth(1)
                    .map(|first| first.to_string_lossy().into_owned()),
            );
        }
        found.push(program);
    }
    (found, serving)
}
