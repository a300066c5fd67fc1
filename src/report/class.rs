//! The folder that `check --out` writes: the results of a class, and what to hand back to each of its members.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use pipefuzz_common::escape::csv_text;
use pipefuzz_engine::check::{Cause, CheckResult, OnStrict};

use super::check::{reason, smallest, verdict_name};
use super::{file_names, html};
use crate::files;
use crate::files::one_line;
use crate::run_folder::MOST_CELLS_LISTED;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: &str =
    "solver,verdict,group,reason,fails_when,cases,profile,traits,smallest,expected,got,puzzle,folder,thorough,cause";

pub(crate) fn write(out: &Path, results: &[CheckResult]) -> Result<()> {
    let folders = folder_names(results);
    files::build_folder(out, |staging| {
        files::write(&staging.join("results.csv"), table(results, &folders)?)?;
        files::write(&staging.join("report.html"), html::class::report(results, &folders))?;
        for (result, folder) in results.iter().zip(folders.iter().map(|name| staging.join(name))) {
            files::create_folder(&folder)?;
            files::write(&folder.join("feedback.html"), html::class::feedback(result))?;
            let Some(finding) = result.finding() else { continue };
            files::write_test(&folder.join("counterexample.in"), &finding.failure.puzzle)?;
            for (number, cause) in
                (1..).zip(&finding.causes).filter(|(_, cause)| cause.example.puzzle != finding.failure.puzzle)
            {
                files::write_test(&folder.join(format!("cause-{number}.in")), &cause.example.puzzle)?;
            }
            if let OnStrict::Fails(failure) = &finding.on_strict {
                files::write_test(&folder.join("strict.in"), &failure.puzzle)?;
            }
        }
        Ok(())
    })
}

/// They differ even where case does not count.
fn folder_names(results: &[CheckResult]) -> Vec<String> {
    let names: Vec<&str> = results.iter().map(|result| result.name.as_str()).collect();
    let mut taken = HashSet::from(["results.csv", "report.html"].map(String::from));
    let unique = |stem: String| {
        let numbered = (1..).map(|nth| format!("{stem}+{nth}"));
        [stem.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.to_lowercase())).unwrap_or(stem)
    };
    file_names::stems(&names, 0).into_iter().map(unique).collect()
}

fn table(results: &[CheckResult], folders: &[String]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    table.write_record(COLUMNS.split(','))?;
    for (result, folder) in results.iter().zip(folders) {
        let fails_when = result.finding().and_then(|finding| finding.fails_when.clone());
        let group = result.group().map(|number| number.to_string()).unwrap_or_default();
        let thorough = result.thorough().map(|thorough| thorough.to_string()).unwrap_or_default();
        let cause = result.causes().first().map(Cause::message).unwrap_or_default();
        let outcome = [result.name.clone(), verdict_name(result).into(), group, reason(result)];
        let counterexample = result.finding().map_or_else(Default::default, |finding| {
            let (puzzle, got) = (&finding.failure.puzzle, finding.failure.evidence.got.clone());
            let input = if puzzle.cells() <= MOST_CELLS_LISTED { one_line(puzzle) } else { String::new() };
            let [profile, traits, answer] = [&puzzle.profile() as &dyn ToString, &puzzle.traits(), &puzzle.answer()];
            [profile.to_string(), traits.to_string(), smallest(finding).into(), answer.to_string(), got, input]
        });
        let fields = outcome.into_iter().chain([fails_when.unwrap_or_default(), result.cases().to_string()]);
        table.write_record(
            fields.chain(counterexample).chain([folder.clone(), thorough, cause]).map(|field| csv_text(&field)),
        )?;
    }
    Ok(table.into_inner()?)
}
