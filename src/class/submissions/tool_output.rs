//! Telling people's own work from what their build tools made.

use std::path::{Path, PathBuf};

use super::tree::{Content, Folder, Node, has_source};

const NEVER_OWN_WORK: [&str; 5] = [
    "node_modules",
    "__pycache__",
    "site-packages",
    "CMakeFiles",
    "conda-meta",
];
/// A folder that holds one of these was made by a tool.
const MARKERS: [&str; 4] = ["pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG", "conda-meta"];
/// Among one person's files, these hold what was made from the sources beside them.
const BUILD_FOLDERS: [&str; 10] = [
    "build", "target", "out", "dist", "obj", "debug", "release", "x64", "venv", "gradle",
];

pub(super) fn is_never_own_work(name: &str) -> bool {
    name.split('/').any(|part| NEVER_OWN_WORK.contains(&part))
}

/// Every file below one person's folder, without what they built from the sources beside it.
/// Each comes with its path from the top of that folder.
pub(super) fn own_files(folder: &Folder) -> Vec<(&Node, PathBuf)> {
    own_files_at(folder, Path::new("/"))
}

fn own_files_at<'a>(folder: &'a Folder, path: &Path) -> Vec<(&'a Node, PathBuf)> {
    let has_own_source = folder
        .iter()
        .any(|(name, node)| !is_named_as_a_build(name, node) && has_source(node));
    let mut found = Vec::new();
    for (name, node) in folder {
        match node.folder() {
            Some(_) if has_own_source && is_named_as_a_build(name, node) => {}
            Some(inner) => found.extend(own_files_at(inner, &path.join(name))),
            None => found.push((node, path.join(name))),
        }
    }
    found
}

pub(super) fn is_named_as_a_build(name: &str, node: &Node) -> bool {
    let is_named_so =
        BUILD_FOLDERS.contains(&name.to_lowercase().as_str()) || name.starts_with("cmake-build-");
    node.folder().is_some() && (is_named_so || (name == "bin" && !has_source(node)))
}

/// Leaves out what tools made. True if nothing else was there.
pub(super) fn prune(folder: &mut Folder) -> bool {
    let is_generated = MARKERS.iter().any(|marker| folder.contains_key(*marker));
    // People also build, or make an environment, right among their sources.
    let is_project = folder.contains_key("CMakeLists.txt");
    folder.retain(|name, node| {
        !NEVER_OWN_WORK.contains(&name.as_str())
            && match &mut node.content {
                Content::Folder(inner) => (is_project || !is_generated) && !prune(inner),
                Content::Source { .. } => true,
                _ => !is_generated,
            }
    });
    is_generated && folder.is_empty()
}
