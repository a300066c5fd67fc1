//! Finding the programs that the user named, and accounting for every submission among them.

mod parts;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pipefuzz_common::escape::visible_path;
use pipefuzz_runner::compile::{BuildOptions, Language, Source, extensions};
use pipefuzz_runner::program::{Program, hints};
use rayon::prelude::*;
use tree::{Content, Folder, Node};

use crate::files::is_archive;

/// A folder with this many programs is taken to hold several people's work, and not one person's.
const FEWEST_IN_A_CLASS: usize = 3;
const FILES_NAMED: usize = 4;

#[derive(Clone)]
pub(crate) enum ProgramSpec {
    /// A source, an executable, or a folder or a zip of them.
    Path(PathBuf),
    Command(String),
    /// A source from a zip, with the names of the files beside it.
    Archived {
        source: Source,
        language: &'static Language,
        siblings: Vec<String>,
    },
    /// A source that cannot be read.
    Unreadable {
        name: String,
        reason: String,
    },
    /// A submission with nothing in it to run.
    NoProgram {
        name: String,
        reason: String,
    },
}

impl ProgramSpec {
    /// The submissions in a folder or a zip, or else itself. A path may lead into a zip, as in `class.zip/kim`.
    pub(crate) fn expanded(self) -> Result<Vec<ProgramSpec>> {
        let ProgramSpec::Path(path) = &self else { return Ok(vec![self]) };
        let is_zip = |path: &&Path| path.is_file() && is_archive(&path.to_string_lossy());
        let Some(root) = Some(path.as_path()).filter(|path| path.is_dir()).or_else(|| path.ancestors().find(is_zip))
        else {
            return Ok(vec![self]);
        };
        let (mut found, wanted) = (class(&tree::read(root)?), visible_path(path));
        found.retain(|spec| root == path || Path::new(&spec.name()).starts_with(&wanted));
        let reasons = found.iter().map(|spec| match spec {
            ProgramSpec::NoProgram { name, reason } => Some(format!("\n{name}: {reason}")),
            _ => None,
        });
        let only_reasons: Option<String> = reasons.collect();
        let reasons = only_reasons.as_deref().unwrap_or_default();
        ensure!(only_reasons.is_none(), "{wanted} holds no executable and no {} file{reasons}", extensions());
        Ok(found)
    }

    fn name(&self) -> String {
        match self {
            ProgramSpec::Path(path) => visible_path(path),
            ProgramSpec::Archived { source, .. } => source.name.clone(),
            ProgramSpec::Command(name) | ProgramSpec::Unreadable { name, .. } | ProgramSpec::NoProgram { name, .. } => {
                name.clone()
            }
        }
    }
}

/// Builds single programs in parallel, keeping the order. A program that does not compile is returned too.
pub(crate) fn prepare(specs: &[ProgramSpec], options: &BuildOptions) -> Result<Vec<Program>> {
    let prepare_one = |spec: &ProgramSpec| match spec {
        ProgramSpec::Path(path) => Program::from_file(path, options),
        ProgramSpec::Command(line) => Program::from_command(line, options),
        ProgramSpec::Archived { source, language, siblings } => {
            Program::with_siblings(source, language, options, siblings.clone())
        }
        ProgramSpec::Unreadable { name, reason } => Ok(Program::unreadable(name, reason)),
        ProgramSpec::NoProgram { name, reason } => Ok(Program::missing(name, reason)),
    };
    specs.par_iter().with_max_len(1).map(prepare_one).collect()
}

/// Each file and each folder here is someone's submission.
fn class(folder: &Folder) -> Vec<ProgramSpec> {
    let loose: Vec<&Node> = folder.values().filter(|node| !matches!(node.content, Content::Folder(_))).collect();
    let of_one = |node: &Node| match &node.content {
        Content::Folder(inner) => {
            let programs = submission(inner);
            let is_wrapper = folder.len() == 1 && !inner.is_empty();
            if is_wrapper || programs.len() >= FEWEST_IN_A_CLASS {
                class(inner)
            } else if programs.is_empty() && !parts::is_test_data(inner) {
                vec![no_program(node)]
            } else {
                programs
            }
        }
        Content::Other if parts::is_no_submission(&node.name) => Vec::new(),
        Content::Other | Content::Closed(_) => vec![no_program(node)],
        _ if parts::is_loose_part(node, &loose) => Vec::new(),
        _ => program(node, folder).into_iter().collect(),
    };
    folder.values().flat_map(of_one).collect()
}

/// The programs among one person's files.
fn submission(folder: &Folder) -> Vec<ProgramSpec> {
    let files = tree::files(folder);
    let nodes: Vec<&Node> = files.iter().map(|&(node, _)| node).collect();
    let whole = files.into_iter().filter(|(node, _)| !parts::is_part(node, &nodes));
    whole.filter_map(|(node, folder)| program(node, folder)).collect()
}

fn program(node: &Node, folder: &Folder) -> Option<ProgramSpec> {
    Some(match &node.content {
        Content::Source { path: Some(path), .. } | Content::Executable(path) => ProgramSpec::Path(path.clone()),
        Content::Source { source, language, .. } => {
            let siblings = hints::code_among(folder.keys().cloned(), tree::file_name(&node.name));
            ProgramSpec::Archived { source: source.clone(), language, siblings }
        }
        Content::Unreadable(reason) => ProgramSpec::Unreadable { name: node.name.clone(), reason: reason.clone() },
        Content::Folder(_) | Content::Other | Content::Closed(_) => return None,
    })
}

fn no_program(node: &Node) -> ProgramSpec {
    let files = match &node.content {
        Content::Folder(folder) => tree::files(folder).into_iter().map(|(node, _)| node).collect(),
        _ => vec![node],
    };
    let names: Vec<&str> = files.iter().map(|file| tree::file_name(&file.name)).collect();
    let closed = files.iter().find_map(|file| if let Content::Closed(why) = &file.content { Some(why) } else { None });
    let misnamed = names.iter().find_map(|name| {
        let (stem, _) = name.rsplit_once('.')?;
        Language::of(Path::new(stem)).map(|_| format!("{name} is not named as a source is; rename it to {stem}"))
    });
    let reason = closed.cloned().or(misnamed).unwrap_or_else(|| match names.len() {
        0 => "it holds no file of its own".into(),
        count => {
            let more = if count > FILES_NAMED { " and others" } else { "" };
            format!("it has no {} file, only {}{more}", extensions(), names[..count.min(FILES_NAMED)].join(", "))
        }
    });
    ProgramSpec::NoProgram { name: node.name.clone(), reason }
}
