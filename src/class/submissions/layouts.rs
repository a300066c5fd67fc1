//! How learning systems name what they export, and whose each file then is.

use std::collections::{BTreeMap, HashMap, HashSet};

use pipefuzz_common::escape::visible;

use pipefuzz_runner::compile::Form;

use super::parts::{has_usual_stem, is_no_submission, stem_and_extension};
use super::tree::{self, Content, Folder, Node};

/// What the name of a file or a folder says.
#[derive(Default)]
struct Label {
    student: String,
    id: String,
    /// A later attempt has a higher number.
    attempt: u64,
    /// The name that the student gave it. It is empty for the system's own files and folders.
    own_name: String,
}

/// By the name in the folder.
type Labels = BTreeMap<String, Label>;

pub(super) struct System {
    pub(super) name: &'static str,
    /// Labels the entries that are named as this system does, or says why those cannot be its work.
    read: fn(&Folder) -> Result<Labels, String>,
    /// Each attempt holds all of a student's files, and not only those that changed.
    has_whole_attempts: bool,
}

const SYSTEMS: [System; 4] = [
    System {
        name: "Moodle",
        read: moodle,
        has_whole_attempts: true,
    },
    System {
        name: "Blackboard",
        read: blackboard,
        has_whole_attempts: true,
    },
    System {
        name: "Canvas",
        read: canvas,
        has_whole_attempts: false,
    },
    System {
        name: "GitHub Classroom",
        read: classroom,
        has_whole_attempts: true,
    },
];

pub(super) struct Export {
    pub(super) system: &'static System,
    labels: Labels,
}

/// One student's last attempt.
pub(super) struct Work {
    pub(super) student: String,
    pub(super) id: String,
    pub(super) files: Node,
    pub(super) has_earlier_attempts: bool,
}

/// Fails with the reason if the folder is only somewhat like an export.
pub(super) fn recognize(folder: &Folder) -> Result<Option<Export>, String> {
    let entries = folder
        .values()
        .filter(|node| !is_no_submission(node))
        .count();
    let mut doubt = None;
    for system in &SYSTEMS {
        match (system.read)(folder) {
            Ok(labels) if labels.is_empty() => {}
            Ok(labels) if 2 * labels.len() > entries => return Ok(Some(Export { system, labels })),
            Ok(labels) => {
                doubt = doubt.or(Some((
                    system,
                    format!("only {} of its {entries} do", labels.len()),
                )))
            }
            Err(why) => doubt = doubt.or(Some((system, why))),
        }
    }
    doubt.map_or(Ok(None), |(system, why)| {
        Err(format!(
            "some names in it look like {}'s, but {why}",
            system.name
        ))
    })
}

impl Export {
    /// Takes the students' files out of the folder.
    pub(super) fn take_from(self, folder: &mut Folder) -> Vec<Work> {
        let mut by_student = BTreeMap::<String, Vec<(Label, Node)>>::new();
        for (key, label) in self.labels {
            by_student
                .entry(label.id.clone())
                .or_default()
                .extend(folder.remove(&key).map(|node| (label, node)));
        }
        let mut all: Vec<Work> = by_student
            .into_values()
            .filter_map(|files| self.system.last_attempt(files))
            .collect();
        leave_out_starter_files(all.iter_mut().map(|work| &mut work.files).collect());
        all
    }
}

impl System {
    fn last_attempt(&self, mut entries: Vec<(Label, Node)>) -> Option<Work> {
        entries.sort_by_key(|(label, _)| label.attempt);
        let (label, node) = entries.last()?;
        let last = label.attempt;
        let mut student = label.student.clone();
        let id = label.id.clone();
        let mut files = Node::new(node.name.clone(), Content::Other);
        let mut inner = Folder::new();
        let mut has_earlier_attempts = false;
        for (label, mut node) in entries {
            if self.has_whole_attempts && label.attempt < last {
                has_earlier_attempts = true;
            } else if let ("", Content::Text(receipt)) = (label.own_name.as_str(), &node.content) {
                student = name_in(receipt, &id).unwrap_or(student);
            } else {
                files.is_repository |= node.is_repository;
                if !label.own_name.is_empty() {
                    node.own_name = label.own_name;
                }
                has_earlier_attempts |= inner.insert(node.own_name.clone(), node).is_some();
            }
        }
        files.content = Content::Folder(inner);
        Some(Work {
            student,
            id,
            files,
            has_earlier_attempts,
        })
    }
}

/// Blackboard's receipt starts with a line such as `Name: Ann Lee (alee)`.
fn name_in(receipt: &str, id: &str) -> Option<String> {
    let (_, name) = receipt
        .lines()
        .next()?
        .trim()
        .strip_suffix(&format!("({id})"))?
        .split_once(':')?;
    Some(visible(name.trim().as_bytes(), false)).filter(|name| !name.is_empty())
}

fn labels(folder: &Folder, read: impl Fn(&str) -> Option<Label>) -> Labels {
    folder
        .keys()
        .filter_map(|name| Some((name.clone(), read(name)?)))
        .collect()
}

fn number(text: &str) -> Option<u64> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().ok()
    } else {
        None
    }
}

/// `Ann Lee_1042_assignsubmission_file`, which may go on with `_` or with `_main.py`.
fn moodle(folder: &Folder) -> Result<Labels, String> {
    Ok(labels(folder, |name| {
        let (who, what) = name.split_once("_assignsubmission_")?;
        let (student, id) = who
            .rsplit_once('_')
            .filter(|(_, id)| number(id).is_some())?;
        let own_name = what.split_once('_').map_or("", |(_, file)| file).into();
        Some(Label {
            student: student.into(),
            id: id.into(),
            attempt: 0,
            own_name,
        })
    }))
}

/// `Pipes_alee_attempt_2026-03-02-14-05-11_main.py`, and the same with only `.txt` after the time.
fn blackboard(folder: &Folder) -> Result<Labels, String> {
    let mut found = labels(folder, |name| {
        let (id, rest) = name.split_once("_attempt_")?;
        let (time, file) = rest.split_at_checked("2026-03-02-14-05-11".len())?;
        let own_name = file
            .strip_prefix('_')
            .or((file == ".txt").then_some(""))?
            .into();
        Some(Label {
            id: id.into(),
            attempt: number(&time.replace('-', ""))?,
            own_name,
            ..Label::default()
        })
    });
    drop_assignment(&mut found, '_');
    Ok(found)
}

/// The assignment's name is what all ids start with, up to a separator. False if there is none.
fn drop_assignment(labels: &mut Labels, separator: char) -> bool {
    let first = labels
        .values()
        .next()
        .map(|label| label.id.clone())
        .unwrap_or_default();
    let mut starts = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    let assignment = starts
        .find(|start| labels.values().all(|label| label.id.starts_with(start)))
        .unwrap_or_default();
    for label in labels.values_mut() {
        label.id = label.id.split_off(assignment.len());
        label.student.clone_from(&label.id);
    }
    !assignment.is_empty()
}

/// `leeann_LATE_1042_88340_main-1.py`. People put numbers in names too, so these must also behave as ids do.
fn canvas(folder: &Folder) -> Result<Labels, String> {
    let found = labels(folder, |name| {
        let parts: Vec<&str> = name.split('_').collect();
        let is_typed = |part: &str| ["text.html", "link.html"].contains(&part);
        let at = (1..parts.len().saturating_sub(1)).find(|&at| {
            number(parts[at]).is_some()
                && (is_typed(parts[at + 1]) || number(parts[at + 1]).is_some())
        })?;
        let student = parts[..at]
            .iter()
            .filter(|part| !["LATE", "late"].contains(part))
            .copied()
            .collect::<Vec<_>>();
        let attempt = number(parts[at + 1]);
        let file = parts[at + 1 + usize::from(attempt.is_some())..].join("_");
        let student = student.join("_");
        let id = parts[at].into();
        let attempt = attempt.unwrap_or(0);
        (!file.is_empty()).then(|| Label {
            student,
            id,
            attempt,
            own_name: without_copy_number(&file),
        })
    });
    let mut names = HashMap::new();
    let mut files = HashSet::new();
    for (
        key,
        Label {
            student,
            id,
            attempt,
            ..
        },
    ) in &found
    {
        if *names.entry(id).or_insert(student) != student {
            return Err(format!("two names have the id {id}"));
        }
        // The mark is ours, on a member whose name an archive has twice.
        if *attempt > 0 && !key.ends_with('~') && !files.insert(attempt) {
            return Err(format!("two files have the id {attempt}"));
        }
    }
    let is_marked =
        |(key, label): (&String, &Label)| key.contains("_LATE_") || !key.ends_with(&label.own_name);
    if names.len() == 1 && found.len() > 1 && !found.iter().any(is_marked) {
        return Err("they would all be one student's".into());
    }
    Ok(found)
}

/// Canvas calls a second `main.py` `main-1.py`. A longer number is the student's own, as in `boj-2931.py`.
fn without_copy_number(file: &str) -> String {
    let (stem, extension) = stem_and_extension(file);
    let copied = stem
        .rsplit_once('-')
        .filter(|(_, count)| count.len() <= 2 && number(count).is_some());
    copied.map_or(file.into(), |(stem, _)| format!("{stem}.{extension}"))
}

/// `pipes-alee`, a repository.
fn classroom(folder: &Folder) -> Result<Labels, String> {
    let mut found = labels(folder, |name| {
        folder[name].folder().map(|_| Label {
            id: name.into(),
            ..Label::default()
        })
    });
    let repositories = folder.values().filter(|node| node.is_repository).count();
    if repositories < 2 || 2 * repositories <= found.len() {
        return Ok(Labels::new());
    }
    if drop_assignment(&mut found, '-') {
        Ok(found)
    } else {
        Ok(Labels::new())
    }
}

/// A source that every repository has unchanged is the teacher's, if most of them hold another.
fn leave_out_starter_files(mut students: Vec<&mut Node>) {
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
