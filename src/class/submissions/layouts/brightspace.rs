//! `12345-678 - Ann Lee - Mar 2, 2026 205 PM`, a folder for each attempt. It may go on with ` - main.py`.

use std::collections::HashMap;

use super::label::{KnownIds, Label, Labels, is_number, labels};
use crate::class::submissions::tree::Folder;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

pub(super) fn read(folder: &Folder, _: &KnownIds) -> Result<Labels, String> {
    let mut found = labels(folder, label);
    let mut entries = HashMap::<String, usize>::new();
    for label in found.values() {
        *entries.entry(label.student.key.clone()).or_default() += 1;
    }
    for (name, label) in &mut found {
        if label.attempt == 0 && label.own_name.is_empty() && entries[&label.student.key] > 1 {
            label.student.doubt = Some(format!(
                "The time in `{name}` cannot be read, so it is unclear which attempt is the last."
            ));
        }
    }
    Ok(found)
}

fn label(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, _) = parts[0]
        .split_once('-')
        .filter(|(user, assignment)| is_number(user) && is_number(assignment))?;
    let at =
        (2..parts.len()).find(|&at| parts[at].contains(|symbol: char| symbol.is_ascii_digit()))?;
    Some(Label {
        attempt: minute(parts[at]).unwrap_or(0),
        own_name: parts[at + 1..].join(" - "),
        ..Label::of(&parts[1..at].join(" - "), id)
    })
}

/// A number that grows with the time.
fn minute(time: &str) -> Option<u64> {
    let [month, day, year, clock, half] = time.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let number = |text: &str| {
        text.replace([',', ':', '_'], "")
            .parse::<u16>()
            .ok()
            .map(u64::from)
    };
    let month = MONTHS.iter().position(|name| month.starts_with(name))? as u64;
    let afternoon = ["AM", "PM"].iter().position(|name| *name == half)? as u64;
    Some(
        ((number(year)? * 12 + month) * 32 + number(day)?) * 2400
            + afternoon * 1200
            + number(clock)? % 1200,
    )
}
