//! Clones of repositories, as GitHub Classroom makes them.

use std::collections::HashSet;

use pipefuzz_runner::compile::Form;

use super::label::{KnownIds, Label, Labels, labels, shared_start};
use crate::class::submissions::parts::has_usual_stem;
use crate::class::submissions::tree::{self, Content, Folder, Node};

/// `pipes-alee`, a repository.
pub(super) fn read(folder: &Folder, _: &KnownIds) -> Result<Labels, String> {
    let mut found = labels(folder, |name| {
        folder[name].folder().map(|_| Label::of(name, name))
    });
    let repositories = folder.values().filter(|node| node.is_repository).count();
    let assignment = shared_start(&found, '-');
    if repositories < 2 || 2 * repositories <= found.len() || assignment.is_empty() {
        return Ok(Labels::new());
    }
    for (name, label) in &mut found {
        let user = &name[assignment.len()..];
        *label = Label::of(user, user);
    }
    Ok(found)
}

/// A source that every repository has unchanged is the teacher's, if most of them hold another.
pub(super) fn leave_out_starter_files(mut students: Vec<&mut Node>) {
    fn sources(node: &Node) -> HashSet<(String, String)> {
        let files = node.folder().map(tree::files).unwrap_or_default();
        files.into_iter().filter_map(key).collect()
    }
    fn key(file: &Node) -> Option<(String, String)> {
        let (source, language) = file.source()?;
        // A `main` that the teacher wrote calls the student's code.
        let calls_others = matches!(language.form, Form::StartsAt(_))
            && language.is_whole_program(&source.text)
            && has_usual_stem(file);
        (!calls_others).then(|| (file.own_name.clone(), source.fingerprint()))
    }
    // A student's program may still use it.
    fn mark(node: &mut Node, starters: &HashSet<(String, String)>) {
        if key(node).is_some_and(|key| starters.contains(&key))
            && let Some((source, _)) = node.source()
        {
            node.content = Content::Part(source.text.clone().into());
        } else if let Content::Folder(folder) = &mut node.content {
            for inner in folder.values_mut() {
                mark(inner, starters);
            }
        }
    }
    students.retain(|files| files.is_repository);
    let all: Vec<_> = students.iter().map(|files| sources(files)).collect();
    let starters = all
        .iter()
        .cloned()
        .reduce(|shared, own| &shared & &own)
        .unwrap_or_default();
    if all.len() > 2 && 2 * all.iter().filter(|own| own.len() > starters.len()).count() > all.len()
    {
        for files in students {
            mark(files, &starters);
        }
    }
}
