//! `Ann Lee_1042_assignsubmission_file`, which may go on with `_` or with `_main.py`.

use super::label::{KnownIds, Label, Labels, is_number, labels};
use crate::class::submissions::tree::Folder;

pub(super) fn read(folder: &Folder, _: &KnownIds) -> Result<Labels, String> {
    Ok(labels(folder, label))
}

fn label(name: &str) -> Option<Label> {
    let (who, what) = name.split_once("_assignsubmission_")?;
    // The default group has no number.
    let (student, id) = who
        .rsplit_once('_')
        .filter(|(_, id)| is_number(id))
        .unwrap_or((who, ""));
    let mut label = Label::of(student, id);
    label.own_name = what.split_once('_').map_or("", |(_, file)| file).into();
    if !id.is_empty() {
        // Moodle takes the second part of the folder's name for the number.
        let student = student.replace(['_', '\\'], " ");
        label.student.feedback_path = Some(format!(
            "{student}_{id}_assignsubmission_file/feedback.html"
        ));
    }
    Some(label)
}
