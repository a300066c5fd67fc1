//! Where each learning system's sheet has its students and its grades.
//!
//! Headers may be in any language, so the English ones are tried first, and then the places that the system gives them.

use super::table::Table;
use crate::class::submissions::System;

/// A sheet may have a title above its header.
const HEADER_WITHIN: usize = 10;

pub(super) struct Columns {
    pub(super) system: System,
    pub(super) header: usize,
    pub(super) id: usize,
    /// The parts of a student's name, in the order in which they are read.
    pub(super) name: Vec<usize>,
    pub(super) assignments: Vec<Assignment>,
}

#[derive(Clone)]
pub(super) struct Assignment {
    pub(super) column: usize,
    pub(super) title: String,
    /// The most points, as the sheet spells them.
    pub(super) points: String,
}

pub(super) fn find(table: &Table) -> Option<Columns> {
    let mut headers = 0..table.rows.len().min(HEADER_WITHIN);
    headers.find_map(|header| {
        [blackboard, canvas, moodle]
            .iter()
            .find_map(|read| read(table, header))
    })
}

/// A number with a point or a comma before its decimals. `1,000` could be two numbers, and is none.
pub(super) fn number(text: &str) -> Option<f64> {
    let text: String = text
        .chars()
        .filter(|symbol| !symbol.is_whitespace() && *symbol != '\'')
        .collect();
    let (whole, decimals) = text.rsplit_once(['.', ',']).unwrap_or((&text, "0"));
    let digits = whole.replace(['.', ','], "");
    let is_clear = decimals.len() != 3 || digits != whole || whole == "0";
    let is_digits = digits
        .bytes()
        .chain(decimals.bytes())
        .all(|byte| byte.is_ascii_digit());
    format!("{digits}.{decimals}")
        .parse()
        .ok()
        .filter(|_| is_clear && is_digits && !digits.is_empty())
}

/// The digits at the end of a text.
pub(super) fn last_digits(text: &str) -> &str {
    &text[text
        .trim_end_matches(|symbol: char| symbol.is_ascii_digit())
        .len()..]
}

fn headed(table: &Table, header: usize, name: &str) -> Option<usize> {
    table.rows[header].iter().position(|cell| {
        cell.text
            .replace(['_', ' ', '\u{a0}'], "")
            .eq_ignore_ascii_case(name)
    })
}

/// `Title (id)`, out of what the row `Points Possible` says. That row has no ID.
fn canvas(table: &Table, header: usize) -> Option<Columns> {
    let id = headed(table, header, "ID").unwrap_or(1);
    let mut assignments = Vec::new();
    for (column, cell) in table.rows[header].iter().enumerate().skip(1) {
        let Some((title, own_id)) = cell
            .text
            .strip_suffix(')')
            .and_then(|text| text.rsplit_once('('))
        else {
            continue;
        };
        if !own_id.is_empty() && last_digits(own_id) == own_id && column != id {
            let rows = (header + 1..table.rows.len()).filter(|&row| table.text(row, id).is_empty());
            let mut cells = rows.map(|row| table.text(row, column));
            // If no cell is a number, the error shows the last that has any text.
            let unclear = cells.clone().rfind(|text| !text.is_empty());
            let points = cells
                .find(|text| text.starts_with(|symbol: char| symbol.is_ascii_digit()))
                .or(unclear);
            assignments.push(Assignment {
                column,
                title: title.trim().into(),
                points: points.unwrap_or_default().into(),
            });
        }
    }
    (!assignments.is_empty()).then_some(Columns {
        system: System::Canvas,
        header,
        id,
        name: vec![headed(table, header, "Student").unwrap_or(0)],
        assignments,
    })
}

/// `Title [Total Pts: 100 Score] |id`.
fn blackboard(table: &Table, header: usize) -> Option<Columns> {
    let assignment = |column: usize| {
        let (title, facts) = table
            .text(header, column)
            .rsplit_once('|')?
            .0
            .trim()
            .strip_suffix(']')?
            .rsplit_once('[')?;
        let (points, shown_as) = facts.split_once([':', '：'])?.1.trim().split_once(' ')?;
        // A total is worked out by Blackboard, and has words such as "up to" before its points.
        points
            .starts_with(|symbol: char| symbol.is_ascii_digit())
            .then_some(())?;
        let points = match shown_as {
            "Percentage" => "100",
            "Letter" | "Text" | "Complete/Incomplete" => "",
            _ => points,
        };
        Some(Assignment {
            column,
            title: title.trim().into(),
            points: points.into(),
        })
    };
    let assignments: Vec<Assignment> = (0..table.rows[header].len())
        .filter_map(assignment)
        .collect();
    let id = headed(table, header, "Username").unwrap_or(2);
    (!assignments.is_empty()).then_some(Columns {
        system: System::Blackboard,
        header,
        id,
        name: vec![
            headed(table, header, "FirstName").unwrap_or(1),
            headed(table, header, "LastName").unwrap_or(0),
        ],
        assignments,
    })
}

/// `Participant 1042` in the first column, and `Grade` just before `Maximum Grade`, which is the same in every row.
fn moodle(table: &Table, header: usize) -> Option<Columns> {
    let id = headed(table, header, "Identifier").unwrap_or(0);
    let is_participant = |row: &usize| {
        let digits = last_digits(table.text(*row, id));
        !digits.is_empty() && table.text(*row, id).starts_with(char::is_alphabetic)
    };
    let rows: Vec<usize> = (header + 1..table.rows.len())
        .filter(is_participant)
        .collect();
    let &first = rows
        .first()
        .filter(|_| !table.text(header, id).is_empty() && !is_participant(&header))?;
    let is_maximum = |column: usize| {
        let most = number(table.text(first, column));
        let is_graded = |row: usize| {
            table.text(row, column - 1).is_empty() || number(table.text(row, column - 1)).is_some()
        };
        most.is_some()
            && !table.text(header, column).is_empty()
            && rows
                .iter()
                .all(|&row| number(table.text(row, column)) == most && is_graded(row))
    };
    // If everyone has full marks, the grades look like the maximum too.
    let placed =
        (2..table.rows[header].len()).find(|&column| is_maximum(column) && !is_maximum(column + 1));
    let maximum = headed(table, header, "MaximumGrade").or(placed)?;
    let column = headed(table, header, "Grade")
        .or(maximum.checked_sub(1))
        .filter(|&column| column > 0)?;
    let assignment = Assignment {
        column,
        title: table.text(header, column).into(),
        points: table.text(first, maximum).into(),
    };
    Some(Columns {
        system: System::Moodle,
        header,
        id,
        name: vec![headed(table, header, "FullName").unwrap_or(id + 1)],
        assignments: vec![assignment],
    })
}
