//! `leeann_LATE_1042_88340_main-1.py`: a name, perhaps `LATE`, the user's id, the file's id, and the file's own name.

use std::collections::{HashMap, HashSet};

use super::label::{KnownIds, Label, Labels, is_number};
use crate::class::submissions::parts::stem_and_extension;
use crate::class::submissions::tree::{self, Content, Folder};

/// Canvas numbers this many copies of a file, and gives later ones a uuid.
const NUMBERED_COPIES: u32 = 7;
const UUID_LENGTH: usize = 36;

/// One way to read a name. There can be several, since people put numbers in their own names and their files' too.
#[derive(Clone)]
struct Reading {
    student: String,
    id: String,
    is_late: bool,
    /// Pasted text and a link have none.
    file_id: Option<String>,
    file: String,
}

fn readings(name: &str) -> Vec<Reading> {
    let is_late = |part: &&str| part.eq_ignore_ascii_case("LATE");
    let mut parts: Vec<&str> = name.split('_').collect();
    if parts.len() > 2 && is_late(&parts[0]) && parts[1] == "anon" {
        parts.swap(0, 1);
    }
    let mut readings = Vec::new();
    for at in 1..parts.len().saturating_sub(1) {
        let has_late_mark = at > 1 && is_late(&parts[at - 1]);
        let student = parts[..at - usize::from(has_late_mark)].join("_");
        let is_anonymous = student == "anon" && !is_late(&parts[at]);
        let is_typed = matches!(parts[at + 1..], ["text.html" | "link.html"]);
        let has_file = is_number(parts[at + 1]) && at + 2 < parts.len();
        if !(is_anonymous || is_number(parts[at])) || !(is_typed || has_file) {
            continue;
        }
        let reading = Reading {
            student: if is_anonymous {
                format!("anon_{}", parts[at])
            } else {
                student
            },
            id: parts[at].into(),
            is_late: has_late_mark,
            file_id: has_file.then(|| parts[at + 1].into()),
            file: parts[at + 1 + usize::from(has_file)..].join("_"),
        };
        if is_anonymous || has_late_mark || is_typed {
            return vec![reading];
        }
        readings.push(reading);
    }
    readings
}

/// Keeps those that fit, if any does.
fn narrow(readings: &mut Vec<Reading>, fits: impl Fn(&Reading) -> bool) {
    if readings.iter().any(&fits) {
        readings.retain(fits);
    }
}

pub(super) fn read(folder: &Folder, known: &KnownIds) -> Result<Labels, String> {
    let mut all: Vec<(&String, Vec<Reading>)> =
        folder.keys().map(|name| (name, readings(name))).collect();
    all.retain(|(_, readings)| !readings.is_empty());
    for (_, readings) in &mut all {
        narrow(readings, |reading| known.contains(&reading.id));
    }
    // Canvas numbers all uploads in turn, so the ids of one assignment's files are alike in length.
    let mut lengths = HashSet::new();
    let mut people = HashSet::new();
    for (_, readings) in &all {
        if let [only] = &readings[..] {
            lengths.extend(only.file_id.as_ref().map(String::len));
            people.insert((only.student.clone(), only.id.clone()));
        }
    }
    let mut found = Labels::new();
    for (name, mut readings) in all {
        narrow(&mut readings, |reading| {
            people.contains(&(reading.student.clone(), reading.id.clone()))
        });
        narrow(&mut readings, |reading| {
            reading
                .file_id
                .as_ref()
                .is_some_and(|id| lengths.contains(&id.len()))
        });
        found.insert(name.clone(), label(name, &readings));
    }
    ensure_like_an_export(&found, known)?;
    Ok(found)
}

fn label(name: &str, readings: &[Reading]) -> Label {
    let Reading {
        student,
        id,
        is_late,
        file_id,
        file,
    } = &readings[0];
    let mut label = Label {
        own_name: file.clone(),
        ..Label::of(student, id)
    };
    label.student.is_late = Some(*is_late);
    if let [_, other, ..] = readings {
        label.student.id.clear();
        label.student.key = format!("{student}_{id}");
        label.student.doubt = Some(format!(
            "In {name}, the student's id may be {id} or {}. A sheet in --gradebook settles that.",
            other.id
        ));
    } else if let Some(file_id) = file_id {
        // Canvas takes the first two parts that are all digits for the ids, so the name must have no such part.
        let letters: String = student
            .chars()
            .filter(|symbol| symbol.is_alphabetic())
            .collect();
        let letters = if student.starts_with("anon_") {
            "anon"
        } else {
            &letters
        };
        label.student.feedback_path = Some(format!("{letters}_{id}_{file_id}_feedback.html"));
    }
    label
}

/// People name their own files with numbers too, so the ids must behave as ids do.
fn ensure_like_an_export(found: &Labels, known: &KnownIds) -> Result<(), String> {
    let mut names = HashMap::new();
    for Label { student, .. } in found.values() {
        if *names.entry(&student.key).or_insert(&student.name) != &student.name {
            return Err(format!("two names have the id {}", student.id));
        }
    }
    let is_marked = |label: &Label| {
        label.student.is_late == Some(true)
            || known.contains(&label.student.id)
            || without_copy_mark(&label.own_name).is_some()
    };
    if names.len() == 1 && found.len() > 1 && !found.values().any(is_marked) {
        return Err("they would all be one student's".into());
    }
    Ok(())
}

/// Canvas calls a second `main.py` `main-1.py`, even if the first was of an attempt that is not in the export.
fn without_copy_mark(file: &str) -> Option<String> {
    let (stem, extension) = stem_and_extension(file);
    let numbered = stem.rsplit_once('-').filter(|(_, count)| {
        count
            .parse()
            .is_ok_and(|count| (1..=NUMBERED_COPIES).contains(&count))
    });
    let with_uuid = || {
        let (start, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
        uuid::Uuid::try_parse(uuid)
            .ok()
            .and(start.strip_suffix('-'))
    };
    let stem = numbered.map(|(stem, _)| stem).or_else(with_uuid)?;
    Some(format!("{stem}.{extension}"))
}

/// Gives one student's files the names that their code knows them by, where no two would then have the same.
pub(super) fn restore_names(files: &mut Folder) {
    let mut wanted = HashMap::<String, Vec<String>>::new();
    for name in files.keys() {
        wanted
            .entry(without_copy_mark(name).unwrap_or(name.clone()))
            .or_default()
            .push(name.clone());
    }
    let mut code = String::new();
    for file in tree::files(files) {
        if let Content::Source { source, .. } = &file.content {
            code += &source.text;
        }
    }
    for (restored, names) in wanted {
        if let [name] = &names[..]
            && *name != restored
            && !code.contains(&format!("{name}\""))
            && let Some(mut node) = files.remove(name)
        {
            node.own_name.clone_from(&restored);
            files.insert(restored, node);
        }
    }
}
