//! What the name of one entry of an export says.

use std::collections::{BTreeMap, HashSet};

use crate::class::submissions::student::Student;
use crate::class::submissions::tree::Folder;

/// The ids in the teacher's sheet. It is empty if there is no sheet.
pub(crate) type KnownIds = HashSet<String>;

#[derive(Default)]
pub(super) struct Label {
    /// Entries with the same key are one student's.
    pub(super) student: Student,
    /// A later attempt has a higher number.
    pub(super) attempt: u64,
    /// The name that the student gave it. It is empty for the system's own files and folders.
    pub(super) own_name: String,
}

impl Label {
    pub(super) fn of(name: &str, id: &str) -> Label {
        let key = if id.is_empty() { name } else { id };
        Label {
            student: Student {
                name: name.into(),
                id: id.into(),
                key: key.into(),
                ..Student::default()
            },
            ..Label::default()
        }
    }
}

/// By the name in the folder.
pub(super) type Labels = BTreeMap<String, Label>;

pub(super) fn labels(folder: &Folder, read: impl Fn(&str) -> Option<Label>) -> Labels {
    folder
        .keys()
        .filter_map(|name| Some((name.clone(), read(name)?)))
        .collect()
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What all the ids start with, up to a separator and with it.
pub(super) fn shared_start(labels: &Labels, separator: char) -> String {
    let first = labels.values().next().map_or("", |label| &label.student.id);
    let mut starts = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    let shared = starts.find(|start| {
        labels
            .values()
            .all(|label| label.student.id.starts_with(start))
    });
    shared.unwrap_or_default().into()
}
