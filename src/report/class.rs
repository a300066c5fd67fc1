//! The folder that `check --out` writes: the results of a class, and what to hand back to each of its members.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::escape::csv_text;
use pipefuzz_common::units;
use pipefuzz_runner::compile::BuildOptions;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::check::{reason, smallest, verdict_name};
use super::html::class::Row;
use super::html::feedback::Beside;
use super::{file_names, html};
use crate::campaign::run_folder::MOST_CELLS_LISTED;
use crate::check::{Cause, OnStrict};
use crate::class::{Class, Filled, Grade};
use crate::files::one_line;
use crate::puzzles::Bounds;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: &str = "solver,verdict,group,reason,fails_when,cases,profile,traits,smallest,expected,got,puzzle,folder,student,thorough,cause";
pub(crate) const OWN_FILES: [&str; 5] = [
    "grades.csv",
    "results.csv",
    "report.html",
    "gradebook.csv",
    "feedback.zip",
];

pub(crate) fn conditions(bounds: Bounds, options: &BuildOptions, search: Duration) -> String {
    let time = units::duration(options.limits.time);
    let memory = units::bytes(options.limits.memory);
    let allowance = if options.exact_limits {
        "in every language"
    } else {
        "and more in slower languages"
    };
    let Bounds {
        profile, max_side, ..
    } = bounds;
    let search = units::duration(search);
    format!(
        "The puzzles are of the profile {profile}, on boards of up to {max_side}×{max_side}. A program has {time} and {memory} for \
         each, {allowance}. The search time was {search}."
    )
}

/// By their paths in the folder.
pub(crate) fn files(class: &Class, sheet: Option<&Filled>) -> Result<BTreeMap<String, Vec<u8>>> {
    let row = |(member, folder)| {
        Some(Row {
            member,
            result: class.result(member)?,
            folder,
        })
    };
    let rows: Vec<Row> = class
        .members
        .iter()
        .zip(folder_names(class))
        .filter_map(row)
        .collect();
    let contents = [
        Some(grades(class)?),
        Some(table(&rows)?),
        Some(html::class::report(class, &rows, sheet).into()),
        sheet.map(|sheet| sheet.file.clone()),
        if sheet.is_some() {
            feedback_archive(class)?
        } else {
            None
        },
    ];
    let mut files = BTreeMap::new();
    for (name, bytes) in OWN_FILES.into_iter().zip(contents) {
        files.extend(bytes.map(|bytes| (name.to_owned(), bytes)));
    }
    for Row {
        member,
        result,
        folder,
    } in &rows
    {
        let page = html::feedback::page(class, member, result, Beside::TestFiles);
        files.insert(format!("{folder}/feedback.html"), page.into());
        let Some(finding) = result.finding() else {
            continue;
        };
        let causes = (1..)
            .zip(&finding.causes)
            .map(|(number, cause)| (format!("cause-{number}"), &cause.example));
        let mut examples: Vec<_> = causes
            .filter(|(_, example)| example.puzzle != finding.failure.puzzle)
            .collect();
        examples.push(("counterexample".into(), &finding.failure));
        if let OnStrict::Fails(failure) = &finding.on_strict {
            examples.push(("strict".into(), failure));
        }
        for (stem, failure) in examples {
            files.insert(
                format!("{folder}/{stem}.in"),
                failure.puzzle.grid().to_string().into(),
            );
            files.insert(
                format!("{folder}/{stem}.out"),
                format!("{}\n", failure.puzzle.answer()).into(),
            );
        }
    }
    Ok(files)
}

/// The page of each student's counting program, under the name that their learning system takes back, if it has one.
fn feedback_archive(class: &Class) -> Result<Option<Vec<u8>>> {
    let mut pages = BTreeMap::new();
    for Grade { best, .. } in class.grades() {
        if let Some((path, result)) = best
            .submission
            .student
            .feedback_path
            .as_ref()
            .zip(class.result(best))
        {
            pages.insert(
                path,
                html::feedback::page(class, best, result, Beside::Nothing),
            );
        }
    }
    if pages.is_empty() {
        return Ok(None);
    }
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, page) in pages {
        archive.start_file(path, options)?;
        archive.write_all(page.as_bytes())?;
    }
    Ok(Some(archive.finish()?.into_inner()))
}

fn grades(class: &Class) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    let subtasks = class.subtasks.iter().map(|(name, _)| name.as_str());
    table.write_record(
        ["student", "id", "total"]
            .into_iter()
            .chain(subtasks)
            .chain(["solver", "note", "late"]),
    )?;
    for Grade {
        name,
        id,
        best,
        total,
        notes,
    } in class.grades()
    {
        let late = best
            .submission
            .student
            .is_late
            .map(|is_late| is_late.to_string());
        let cell = |points: Option<u32>| points.map(|it| it.to_string());
        let points = class
            .points(best)
            .into_iter()
            .map(|points| total.and(Some(points)));
        let points = [total]
            .into_iter()
            .chain(points)
            .map(|points| cell(points).unwrap_or_default());
        let fields = [name.into(), id.into()].into_iter().chain(points);
        table.write_record(
            fields
                .chain([
                    best.submission.spec.name(),
                    notes.join(" "),
                    late.unwrap_or_default(),
                ])
                .map(|field| csv_text(&field)),
        )?;
    }
    Ok(table.into_inner()?)
}

/// They differ even where case does not count.
fn folder_names(class: &Class) -> Vec<String> {
    let names: Vec<String> = class
        .members
        .iter()
        .map(|member| member.submission.spec.name())
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut taken = HashSet::from(OWN_FILES.map(String::from));
    let unique = |stem: String| {
        let numbered = (1..).map(|nth| format!("{stem}+{nth}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or(stem)
    };
    file_names::stems(&names, 0)
        .into_iter()
        .map(unique)
        .collect()
}

fn table(rows: &[Row]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    table.write_record(COLUMNS.split(','))?;
    for Row {
        member,
        result,
        folder,
    } in rows
    {
        let fails_when = result
            .finding()
            .and_then(|finding| finding.fails_when.clone());
        let group = result
            .group()
            .map(|number| number.to_string())
            .unwrap_or_default();
        let thorough = result
            .thorough()
            .map(|thorough| thorough.to_string())
            .unwrap_or_default();
        let cause = result
            .causes()
            .first()
            .map(Cause::message)
            .unwrap_or_default();
        let outcome = [
            result.name.clone(),
            verdict_name(result).into(),
            group,
            reason(result),
        ];
        let counterexample = result.finding().map_or_else(Default::default, |finding| {
            let puzzle = &finding.failure.puzzle;
            let got = finding.failure.evidence.got.clone();
            let input = if puzzle.cells() <= MOST_CELLS_LISTED {
                one_line(puzzle)
            } else {
                String::new()
            };
            let [profile, traits, answer] = [
                &puzzle.profile() as &dyn ToString,
                &puzzle.traits(),
                &puzzle.answer(),
            ];
            [
                profile.to_string(),
                traits.to_string(),
                smallest(finding).into(),
                answer.to_string(),
                got,
                input,
            ]
        });
        let fields = outcome
            .into_iter()
            .chain([fails_when.unwrap_or_default(), result.cases().to_string()]);
        table.write_record(
            fields
                .chain(counterexample)
                .chain([
                    folder.clone(),
                    member.submission.student.name.clone(),
                    thorough,
                    cause,
                ])
                .map(|field| csv_text(&field)),
        )?;
    }
    Ok(table.into_inner()?)
}
