//! How learning systems name what they export, and whose each file then is.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod gradescope;
mod label;
mod moodle;

use std::collections::BTreeMap;

pub(crate) use label::KnownIds;
use label::{Label, Labels};
use pipefuzz_runner::compile::reads_input;

use super::parts::is_no_submission;
use super::student::Student;
use super::tree::{self, Content, Folder, Node};

/// The pages in which Canvas and Moodle put what a student typed in place of a file.
const TYPED_PAGES: [&str; 3] = ["text.html", "link.html", "onlinetext.html"];

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum System {
    Moodle,
    Blackboard,
    Canvas,
    Gradescope,
    Brightspace,
    #[strum(to_string = "GitHub Classroom")]
    Classroom,
}

/// Labels the entries that are named as a system does, or says why those cannot be its work.
type Reader = fn(&Folder, &KnownIds) -> Result<Labels, String>;

const READERS: [(System, Reader); 6] = [
    (System::Moodle, moodle::read),
    (System::Blackboard, blackboard::read),
    (System::Gradescope, gradescope::read),
    (System::Brightspace, brightspace::read),
    (System::Canvas, canvas::read),
    (System::Classroom, classroom::read),
];

pub(super) struct Export {
    pub(super) system: System,
    labels: Labels,
}

/// One student's last attempt.
pub(super) struct Work {
    pub(super) student: Student,
    pub(super) files: Node,
}

/// Fails with the reason if the folder is only somewhat like an export.
pub(super) fn recognize(folder: &Folder, known: &KnownIds) -> Result<Option<Export>, String> {
    let entries = folder
        .values()
        .filter(|node| !is_no_submission(node))
        .count();
    let mut doubt = None;
    for (system, read) in READERS {
        let why = match read(folder, known) {
            Ok(labels) if labels.is_empty() => continue,
            Ok(labels) if 2 * labels.len() > entries => return Ok(Some(Export { system, labels })),
            Ok(labels) => format!("only {} of its {entries} do", labels.len()),
            Err(why) => why,
        };
        doubt.get_or_insert(format!("some names in it look like {system}'s, but {why}"));
    }
    doubt.map_or(Ok(None), Err)
}

impl Export {
    /// Takes the students' files out of the folder.
    pub(super) fn take_from(self, folder: &mut Folder) -> Vec<Work> {
        let mut by_student = BTreeMap::<String, Vec<(Label, Node)>>::new();
        for (name, label) in self.labels {
            let entries = by_student.entry(label.student.key.clone()).or_default();
            entries.extend(folder.remove(&name).map(|node| (label, node)));
        }
        let mut all: Vec<Work> = by_student
            .into_values()
            .filter_map(|entries| last_attempt(self.system, entries))
            .collect();
        classroom::leave_out_starter_files(all.iter_mut().map(|work| &mut work.files).collect());
        all
    }
}

fn last_attempt(system: System, mut entries: Vec<(Label, Node)>) -> Option<Work> {
    entries.sort_by_key(|(label, _)| label.attempt);
    let (label, node) = entries.last()?;
    let last = label.attempt;
    let mut student = label.student.clone();
    let mut files = Node::new(node.name.clone(), Content::Other);
    let mut inner = Folder::new();
    for (label, mut node) in entries {
        student.doubt = student.doubt.or(label.student.doubt);
        student.feedback_path = student.feedback_path.or(label.student.feedback_path);
        if label.attempt < last {
            student.has_earlier_attempts = true;
            continue;
        }
        if let ("", Content::Text(receipt)) = (label.own_name.as_str(), &node.content) {
            student.has_pasted_code |= looks_like_code(receipt);
            continue;
        }
        files.is_repository |= node.is_repository;
        if !label.own_name.is_empty() {
            node.own_name = label.own_name;
        }
        let mut name = node.own_name.clone();
        while inner.contains_key(&name) {
            name.push('~');
        }
        inner.insert(name, node);
    }
    for file in tree::files(&inner) {
        if let Content::Text(page) = &file.content
            && TYPED_PAGES.contains(&file.own_name.as_str())
        {
            student.has_typed_text = true;
            student.has_pasted_code |= looks_like_code(page);
        }
    }
    if system == System::Canvas {
        canvas::restore_names(&mut inner);
    }
    files.content = Content::Folder(inner);
    Some(Work { student, files })
}

/// A remark may speak of the input too, but it has few brackets.
fn looks_like_code(text: &str) -> bool {
    reads_input(text) && text.matches(['(', '[']).count() > 3
}
