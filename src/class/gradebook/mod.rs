//! The sheet that a teacher downloaded from Canvas, Moodle or Blackboard, and the same with our grades in it.

mod columns;
mod table;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use columns::{Assignment, Columns, last_digits, number};
use pipefuzz_common::escape::{visible, visible_path};
use table::{SEPARATORS, Table};

use super::Grade;
use super::submissions::{KnownIds, Roster, System};
use crate::files;

const LARGEST_SHEET: u64 = 32 << 20;
const COLUMNS_NAMED: usize = 40;
/// Canvas's mark for a student who need not hand in.
const EXCUSED: &str = "EX";

pub(crate) struct Gradebook {
    name: String,
    table: Table,
    columns: Columns,
    assignment: Assignment,
    points: f64,
    /// The rows of the students, by their ids.
    by_id: HashMap<String, Vec<usize>>,
    /// The same, by each name, number and address that a row has before its grades. It gives the column too.
    by_any: HashMap<String, Vec<(usize, usize)>>,
}

pub(crate) struct Filled {
    pub(crate) file: Vec<u8>,
    /// Sentences about who got a grade, and who did not.
    pub(crate) remarks: Vec<String>,
}

/// An id or a name as it is compared. A spreadsheet takes the zeros off a number, or adds decimals.
fn comparable(text: &str) -> String {
    let text = text.trim().trim_start_matches('\'');
    match number(text) {
        Some(value) if text.len() < 15 => value.to_string(),
        _ => text.to_lowercase(),
    }
}

fn shown(text: &str) -> String {
    visible(text.as_bytes(), false)
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names
        .take(COLUMNS_NAMED)
        .map(|name| format!("\n  {:.80}", shown(name)))
        .collect()
}

/// The sheet under the first separator that makes it one of a known system.
fn understood(file: &[u8]) -> Result<(Table, Columns)> {
    ensure!(
        !file.starts_with(b"PK\x03\x04") && !file.starts_with(b"\xd0\xcf"),
        "it is a workbook; save it as CSV"
    );
    let mut widest = Vec::new();
    for separator in SEPARATORS {
        let mut table = Table::read(file, separator)?;
        if let Some(columns) =
            columns::find(&table).filter(|columns| table.rows[columns.header].len() > 2)
        {
            return Ok((table, columns));
        }
        if table
            .rows
            .first()
            .is_some_and(|row| row.len() > widest.len())
        {
            widest = table.rows.swap_remove(0);
        }
    }
    ensure!(!widest.is_empty(), "it is empty");
    let names = listed(widest.iter().map(|cell| cell.text.as_str()));
    bail!(
        "it is no sheet of Canvas, Moodle or Blackboard with an assignment that has points. Its columns are:{names}"
    )
}

fn choose(table: &Table, columns: &Columns, wanted: Option<&str>) -> Result<Assignment> {
    let header = |assignment: &Assignment| table.text(columns.header, assignment.column);
    let text = wanted.unwrap_or_default().trim().to_lowercase();
    let mut fitting: Vec<&Assignment> = columns
        .assignments
        .iter()
        .filter(|each| header(each).to_lowercase().contains(&text))
        .collect();
    // `Pipes` can be chosen although there is a `Pipes 2`.
    if fitting.iter().any(|each| each.title.to_lowercase() == text) {
        fitting.retain(|each| each.title.to_lowercase() == text);
    }
    let all = listed(columns.assignments.iter().map(header));
    match (&fitting[..], wanted) {
        ([only], _) => Ok((*only).clone()),
        (_, None) => bail!("it has several assignments; choose one with --column:{all}"),
        ([], Some(wanted)) => bail!("no assignment has `{wanted}` in its name. They are:{all}"),
        (_, Some(wanted)) => bail!(
            "several assignments have `{wanted}` in their names; give more of the name. They are:{all}"
        ),
    }
}

impl Gradebook {
    /// `column` is part of the header of the assignment.
    pub(crate) fn open(path: &Path, column: Option<&str>) -> Result<Gradebook> {
        let name = visible_path(path);
        let file = files::read_plain_file(path, LARGEST_SHEET)?;
        Gradebook::read(&name, &file, column).with_context(|| format!("cannot use {name}"))
    }

    fn read(name: &str, file: &[u8], column: Option<&str>) -> Result<Gradebook> {
        let (table, columns) = understood(file)?;
        let assignment = choose(&table, &columns, column)?;
        let points = number(&assignment.points)
            .filter(|&points| points > 0.0)
            .with_context(|| {
                format!(
                    "it does not say clearly how many points {} has: `{}`",
                    shown(&assignment.title),
                    shown(&assignment.points)
                )
            })?;
        let mut by_id = HashMap::<String, Vec<usize>>::new();
        let mut by_any = HashMap::<String, Vec<(usize, usize)>>::new();
        for row in columns.header + 1..table.rows.len() {
            let id = table.text(row, columns.id);
            let id = if columns.system == System::Moodle {
                last_digits(id)
            } else {
                id
            };
            if id.is_empty() || id == table.text(columns.header, columns.id) {
                continue;
            }
            by_id.entry(comparable(id)).or_default().push(row);
            for column in 0..columns.assignments[0].column {
                let text = table.text(row, column);
                let user = text.split_once('@').map(|(user, _)| user);
                for text in [text].into_iter().chain(user) {
                    by_any
                        .entry(comparable(text))
                        .or_default()
                        .push((row, column));
                }
            }
        }
        by_any.remove("");
        ensure!(!by_id.is_empty(), "it has no student");
        Ok(Gradebook {
            name: name.into(),
            table,
            columns,
            assignment,
            points,
            by_id,
            by_any,
        })
    }

    pub(crate) fn ids(&self) -> KnownIds {
        self.by_id.keys().cloned().collect()
    }

    /// So that the sheet of another class is refused before the work.
    pub(crate) fn ensure_fits(&self, roster: &Roster) -> Result<()> {
        let name = &self.name;
        let own = self.columns.system;
        if let Some(system @ (System::Canvas | System::Moodle | System::Blackboard)) = roster.system
        {
            ensure!(
                system == own,
                "{name} is a sheet of {own}, and the submissions are from {system}"
            );
        }
        let mut students = roster
            .submissions
            .iter()
            .map(|submission| &submission.student);
        let first = roster
            .submissions
            .first()
            .map_or("", |submission| &submission.student.name);
        ensure!(
            students.any(|student| !self
                .rows_of(&student.name, &student.id, roster.system)
                .is_empty()),
            "none of those who handed in, such as {first}, is in {name}"
        );
        Ok(())
    }

    /// The rows that get the grade of whoever has this name and id in an export from `system`.
    fn rows_of(&self, name: &str, id: &str, system: Option<System>) -> Vec<usize> {
        let having = |text: &str| {
            self.by_any
                .get(&comparable(text))
                .cloned()
                .unwrap_or_default()
        };
        let by_id = self.by_id.get(&comparable(id)).cloned().unwrap_or_default();
        if system == Some(System::Moodle) {
            // A team has a number of its own, which may be some student's too. Its name is in a column after theirs.
            let named = having(name);
            let team: Vec<usize> = named
                .iter()
                .filter(|(_, column)| *column > self.columns.name[0])
                .map(|&(row, _)| row)
                .collect();
            let is_student = named
                .iter()
                .any(|(row, column)| by_id.contains(row) && *column == self.columns.name[0]);
            return if team.is_empty() || is_student {
                by_id
            } else {
                team
            };
        }
        if system == Some(self.columns.system) {
            return by_id;
        }
        // Other layouts know a student by a user name, a number or a name. It counts only if one row has it.
        for text in [id, name] {
            let rows: HashSet<usize> = having(text).into_iter().map(|(row, _)| row).collect();
            if rows.len() == 1 {
                return rows.into_iter().collect();
            }
        }
        Vec::new()
    }

    fn student_in(&self, row: usize) -> String {
        let id = self.table.text(row, self.columns.id);
        let parts = self.columns.name.iter();
        let parts: Vec<&str> = parts.map(|&column| self.table.text(row, column)).collect();
        let name = parts.join(" ");
        shown(&format!("{name} ({id})"))
    }

    /// To two decimals, with the mark that the sheet has before its own.
    fn spelled(&self, share: f64) -> String {
        let own = (self.columns.header + 1..self.table.rows.len())
            .map(|row| self.table.text(row, self.assignment.column));
        let numbers = [self.assignment.points.as_str()]
            .into_iter()
            .chain(own)
            .filter(|text| number(text).is_some());
        let mark = numbers
            .filter_map(|text| text.rmatches(['.', ',']).next())
            .next();
        let mark = mark.unwrap_or(if self.table.separator == b';' {
            ","
        } else {
            "."
        });
        let points = ((share * self.points * 100.0).round() / 100.0).min(self.points);
        points.to_string().replace('.', mark)
    }

    pub(crate) fn fill(&self, grades: &[Grade], full_marks: u32, system: Option<System>) -> Filled {
        let mut claims = BTreeMap::<usize, Vec<&Grade>>::new();
        let mut strangers = Vec::new();
        for grade in grades {
            let rows = self.rows_of(grade.name, grade.id, system);
            if rows.is_empty() {
                strangers.push(if grade.id.is_empty() {
                    grade.name.into()
                } else {
                    format!("{} ({})", grade.name, grade.id)
                });
            }
            for row in rows {
                claims.entry(row).or_default().push(grade);
            }
        }
        let mut numbers = BTreeMap::new();
        let mut absent = Vec::new();
        let mut excused = Vec::new();
        let mut ungraded = Vec::new();
        let mut contested = Vec::new();
        let mut rows: Vec<usize> = self.by_id.values().flatten().copied().collect();
        rows.sort_unstable();
        for row in rows {
            let student = self.student_in(row);
            match claims.get(&row).map_or(&[][..], Vec::as_slice) {
                [] => absent.push(student),
                _ if self
                    .table
                    .text(row, self.assignment.column)
                    .eq_ignore_ascii_case(EXCUSED) =>
                {
                    excused.push(student)
                }
                [
                    Grade {
                        total: Some(total), ..
                    },
                ] => drop(numbers.insert(
                    row,
                    self.spelled(f64::from(*total) / f64::from(full_marks.max(1))),
                )),
                [_] => ungraded.push(student),
                _ => contested.push(student),
            }
        }
        let title = shown(&self.assignment.title);
        let count = pipefuzz_common::units::counted(numbers.len() as u64, "grade");
        let mut remarks = vec![format!(
            "gradebook.csv has {count} for {}, under {title}, out of {}.",
            self.columns.system, self.points
        )];
        for (who, students) in [
            ("In the sheet, but handed in nothing", absent),
            ("Handed in, but not in the sheet", strangers),
            ("No grade, so the old cell stays", ungraded),
            ("Excused, so the cell stays", excused),
            (
                "Several submissions fit their row, so the old cell stays",
                contested,
            ),
        ] {
            if !students.is_empty() {
                remarks.push(format!("{who}: {}.", students.join("; ")));
            }
        }
        Filled {
            file: self.table.with_numbers(self.assignment.column, &numbers),
            remarks,
        }
    }
}
