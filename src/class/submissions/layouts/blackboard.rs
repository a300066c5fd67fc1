//! `Pipes_alee_attempt_2026-03-02-14-05-11_main.py`, and a receipt with only `.txt` after the time.

use std::collections::HashMap;

use pipefuzz_common::escape::visible;

use super::label::{KnownIds, Label, Labels, is_number, labels, shared_start};
use crate::class::submissions::tree::{Content, Folder};

const TIME: &str = "2026-03-02-14-05-11";

pub(super) fn read(folder: &Folder, known: &KnownIds) -> Result<Labels, String> {
    let mut found = labels(folder, label);
    // Both the assignment and a user name may have underscores, and only a receipt or the sheet tells where one ends.
    let mut people = HashMap::new();
    for (name, label) in &found {
        if let ("", Content::Text(receipt)) = (label.own_name.as_str(), &folder[name].content) {
            people.extend(
                person_in(receipt, &label.student.id)
                    .map(|person| (label.student.id.clone(), person)),
            );
        }
    }
    let mut assignment = shared_start(&found, '_');
    let by_receipts = people
        .iter()
        .map(|(whole, (_, id))| &whole[..whole.len() - id.len()]);
    let by_sheet = found.values().filter_map(|label| {
        let whole = &label.student.id;
        let (at, _) = whole
            .match_indices('_')
            .find(|(at, _)| known.contains(&whole[at + 1..].to_lowercase()))?;
        Some(&whole[..=at])
    });
    if let Some(start) = by_receipts.min().or(by_sheet.min()) {
        assignment = start.into();
    }
    for label in found.values_mut() {
        let whole = label.student.id.clone();
        let user = whole.strip_prefix(&assignment).unwrap_or(&whole);
        let (name, id) = people
            .get(&whole)
            .cloned()
            .unwrap_or((user.into(), user.into()));
        label.student.name = name;
        label.student.id = id;
    }
    Ok(found)
}

/// Its id is the assignment and the user name together. The word before the time is in the teacher's language.
fn label(name: &str) -> Option<Label> {
    for (at, _) in name.match_indices('_') {
        let Some((time, file)) = name[at + 1..].split_at_checked(TIME.len()) else {
            continue;
        };
        let digits = time.replace('-', "");
        if !time
            .split('-')
            .map(str::len)
            .eq(TIME.split('-').map(str::len))
            || !is_number(&digits)
        {
            continue;
        }
        let (whole, _) = name[..at]
            .rsplit_once('_')
            .filter(|(whole, _)| whole.contains('_'))?;
        let own_name = file.strip_prefix('_').or((file == ".txt").then_some(""))?;
        return Some(Label {
            attempt: digits.parse().ok()?,
            own_name: own_name.into(),
            ..Label::of(whole, whole)
        });
    }
    None
}

/// The name and the user name in a receipt, whose first line is such as `Name: Ann Lee (alee)`.
fn person_in(receipt: &str, whole: &str) -> Option<(String, String)> {
    let (_, person) = receipt.lines().next()?.split_once([':', '：'])?;
    let (name, id) = person
        .trim()
        .strip_suffix([')', '）'])?
        .rsplit_once(['(', '（'])?;
    let name = if name.trim().is_empty() {
        id
    } else {
        name.trim()
    };
    whole
        .ends_with(&format!("_{id}"))
        .then(|| (visible(name.as_bytes(), false), id.into()))
}
