//! Who handed something in.

use super::parts::{USUAL_STEMS, stem_and_extension};
use super::tree::file_name;
use crate::files::archive_extension;

#[derive(Clone, Default)]
pub(crate) struct Student {
    pub(crate) name: String,
    pub(crate) id: String,
    /// It is the same for all of one student's submissions, and for nobody else's.
    pub(crate) key: String,
    /// The name and the id of each of the others who handed it in.
    pub(crate) partners: Vec<(String, String)>,
    pub(crate) has_earlier_attempts: bool,
    /// `None` unless the learning system tells.
    pub(crate) is_late: Option<bool>,
    /// They typed text or a link into the learning system.
    pub(super) has_typed_text: bool,
    pub(super) has_pasted_code: bool,
    /// Why some of their files were not read, each of which may hold a program.
    pub(crate) unread: Vec<String>,
    /// Why it is unclear who they are, or which work is theirs, as a sentence. They then get no grade.
    pub(crate) doubt: Option<String>,
    /// The path under which the learning system takes back a page for them.
    pub(crate) feedback_path: Option<String>,
}

impl Student {
    /// The student that a file or a folder is named after.
    pub(super) fn named_by(path: &str, is_folder: bool) -> Student {
        let name = file_name(path);
        let stem = match archive_extension(name) {
            Some(extension) => &name[..name.len() - extension.len()],
            None if is_folder => name,
            None => stem_and_extension(name).0.trim_end_matches(".tar"),
        };
        let folder = path[..path.len() - name.len()].trim_end_matches('/');
        if !is_folder && USUAL_STEMS.contains(&stem.to_lowercase().as_str()) && !folder.is_empty() {
            return Student::named_by(folder, true);
        }
        Student {
            name: stem.into(),
            key: format!("{folder}/{stem}"),
            ..Student::default()
        }
    }
}
