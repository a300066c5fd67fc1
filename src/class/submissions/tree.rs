//! What a folder or an archive holds, with the archives inside it opened.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pipefuzz_runner::compile::{Form, Language, Source};

pub(super) const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

pub(super) type Folder = BTreeMap<String, Node>;

pub(super) struct Node {
    /// The whole path, which may lead through archives.
    pub(super) name: String,
    /// The name that its author gave the file, which a learning system may have changed.
    pub(super) own_name: String,
    /// It is a folder that holds `.git` or `.github`.
    pub(super) is_repository: bool,
    pub(super) content: Content,
}

pub(super) enum Content {
    Folder(Folder),
    /// One from an archive has no path.
    Source {
        source: Source,
        language: &'static Language,
        path: Option<PathBuf>,
    },
    /// A header, a manifest or the like, which a program may use.
    Part(Vec<u8>),
    Executable(PathBuf),
    ArchivedExecutable(Arc<[u8]>),
    /// A source that cannot be read, and why.
    Unreadable(String),
    /// An archive or a member that was not opened, and why. A program may be in it.
    Closed(String),
    /// A link that leads to no file.
    Link,
    /// The start of a `.txt` or `.html` file, or all of Gradescope's list of submissions.
    Text(String),
    Other,
}

impl Node {
    pub(super) fn new(name: String, content: Content) -> Node {
        Node {
            own_name: file_name(&name).into(),
            name,
            is_repository: false,
            content,
        }
    }

    pub(super) fn folder(&self) -> Option<&Folder> {
        if let Content::Folder(folder) = &self.content {
            Some(folder)
        } else {
            None
        }
    }

    pub(super) fn source(&self) -> Option<(&Source, &'static Language)> {
        if let Content::Source {
            source, language, ..
        } = &self.content
        {
            Some((source, language))
        } else {
            None
        }
    }
}

/// Every file below a folder.
pub(super) fn files(folder: &Folder) -> Vec<&Node> {
    let mut found = Vec::new();
    for node in folder.values() {
        match node.folder() {
            Some(inner) => found.extend(files(inner)),
            None => found.push(node),
        }
    }
    found
}

pub(super) fn file_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

pub(super) fn has_program(node: &Node) -> bool {
    match &node.content {
        Content::Folder(folder) => folder.values().any(has_program),
        content => matches!(
            content,
            Content::Source { .. } | Content::Executable(_) | Content::ArchivedExecutable(_)
        ),
    }
}

pub(super) fn has_source(node: &Node) -> bool {
    match &node.content {
        Content::Folder(folder) => folder.values().any(has_source),
        Content::Source { language, .. } => language.form != Form::Binary,
        _ => false,
    }
}
