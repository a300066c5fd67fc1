//! Joining the run folders of shards into the folder that one plain run would have made.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_runner::exec;

use super::rows::{DISAGREEMENTS, Table, cases_table, is_listed};
use super::saved_rows::SavedRows;
use super::state::Checkpoint;
use super::{RunFolder, Shard, State, WriteReports};
use crate::campaign::SolverStats;
use crate::files;

const MISSING_SHARDS_NAMED: usize = 20;

struct SavedShard<'a> {
    folder: &'a Path,
    format: u64,
    progress: Checkpoint,
    /// The name of each solver whose host this shard trusted, and how many cases it passed here.
    trusted: HashMap<String, u64>,
}

pub(crate) fn merge(folders: &[PathBuf], out: &Path, write_reports: WriteReports) -> Result<State> {
    let (mut whole, shards) = sum(folders)?;
    let mut misled = HashSet::new();
    for stats in &mut whole.tally.solvers {
        if stats.distrusts_hosts {
            misled.insert(stats.name.clone());
            drop_doubtful_passes(stats, &shards, &mut whole.not_run);
        }
    }
    exec::allow_many_open_files();
    files::build_folder(out, |staging| {
        let mut run = RunFolder::open(staging, whole, false)?;
        let max_failures = run.state.options.max_failures;
        let (disagreements, cases) = run.tables();
        let mut failures: HashMap<String, u64> = HashMap::new();
        in_case_order(
            &shards,
            |shard| (DISAGREEMENTS, shard.progress.disagreements_bytes),
            |_, row| {
                let nth = failures
                    .entry(row[1].into())
                    .and_modify(|nth| *nth += 1)
                    .or_insert(1);
                if is_listed(*nth, &row[2], max_failures) {
                    disagreements.append(row)
                } else {
                    Ok(())
                }
            },
        )?;
        if let Some(cases) = cases {
            in_case_order(
                &shards,
                |shard| (cases_table(shard.format), shard.progress.cases_bytes),
                |shard, row| {
                    let is_doubtful =
                        misled.contains(&row[1]) && shard.trusted.contains_key(&row[1]);
                    if is_doubtful && &row[2] == Verdict::Ok.name() {
                        return Ok(());
                    }
                    cases.append(row)
                },
            )?;
        }
        run.conclude(true, |staging, state| write_reports(staging, out, state))?;
        Ok(run.state)
    })
}

/// One unbroken run would have run every pass of a misled program again. A merge runs nothing, so it counts none from
/// the shards that did not notice.
fn drop_doubtful_passes(stats: &mut SolverStats, shards: &[SavedShard], not_run: &mut Vec<String>) {
    let passes: u64 = shards
        .iter()
        .filter_map(|shard| shard.trusted.get(&stats.name))
        .sum();
    if passes == 0 {
        return;
    }
    stats.verdicts[Verdict::Ok as usize] -= passes;
    let reason = format!(
        "{} runs differently warm, and not every shard noticed. So {} of its passes are not counted",
        stats.name,
        units::count(passes)
    );
    if stats.has_failed() {
        stats.note(format!("{reason}."));
    } else {
        not_run.push(format!("{reason}; run the shards with --cold"));
    }
}

/// The state of the whole campaign, if these are exactly its shards, and how far each shard came.
fn sum(folders: &[PathBuf]) -> Result<(State, Vec<SavedShard<'_>>)> {
    let mut whole: Option<State> = None;
    let mut shards: BTreeMap<u64, SavedShard> = BTreeMap::new();
    for folder in folders {
        let mut state = State::load(folder)?;
        let name = folder.display();
        let shard = state.options.shard;
        let progress = state.progress.clone();
        let format = state.format;
        let mut trusted = HashMap::new();
        for stats in &state.tally.solvers {
            if !stats.distrusts_hosts {
                trusted.insert(stats.name.clone(), stats.count(Verdict::Ok));
            }
        }
        ensure!(
            progress.finished,
            "shard {shard} in {name} is unfinished; run its command again with --resume"
        );
        match &mut whole {
            None => whole = Some(state),
            Some(whole) => {
                if shard.count == whole.options.shard.count {
                    state.options.shard = whole.options.shard;
                }
                let differences = whole.differences(&state).join("; ");
                let first = folders[0].display();
                ensure!(
                    differences.is_empty(),
                    "{name} is from another campaign than {first}: {differences}"
                );
                whole.format = whole.format.min(format);
                whole.tally.absorb(&state.tally);
                whole.not_run.extend(state.not_run);
                whole.not_run.sort();
                whole.not_run.dedup();
            }
        }
        if let Some(earlier) = shards.insert(
            shard.index,
            SavedShard {
                folder,
                format,
                progress,
                trusted,
            },
        ) {
            bail!(
                "shard {shard} is repeated: it is in {} and in {name}",
                earlier.folder.display()
            );
        }
    }
    let mut whole = whole.context("no run folder was given")?;
    let count = std::mem::replace(&mut whole.options.shard, Shard::WHOLE).count;
    let missing = (0..count)
        .filter(|index| !shards.contains_key(index))
        .take(MISSING_SHARDS_NAMED);
    let missing: Vec<String> = missing
        .map(|index| Shard { index, count }.to_string())
        .collect();
    ensure!(
        missing.is_empty(),
        "{} of {count} shards missing: {}",
        count - shards.len() as u64,
        missing.join(", ")
    );
    let elapsed_ms = shards.values().map(|shard| shard.progress.elapsed_ms).sum();
    whole.progress = Checkpoint {
        cases: whole.tally.cases,
        elapsed_ms,
        ..Checkpoint::default()
    };
    Ok((whole, shards.into_values().collect()))
}

/// Streams the shards' rows by case. Each shard's rows are sorted already, and no case is in two shards.
fn in_case_order(
    shards: &[SavedShard],
    table_and_length: impl Fn(&SavedShard) -> (Table, u64),
    mut take: impl FnMut(&SavedShard, &StringRecord) -> Result<()>,
) -> Result<()> {
    let mut sources = Vec::new();
    let mut next = BinaryHeap::new();
    for (index, shard) in shards.iter().enumerate() {
        let (table, length) = table_and_length(shard);
        let mut source =
            SavedRows::open(&shard.folder.join(table.file), table.header, length, true)?;
        next.extend(source.advance()?.map(|case| Reverse((case, index))));
        sources.push(source);
    }
    while let Some(Reverse((_, index))) = next.pop() {
        interrupt::check()?;
        take(&shards[index], &sources[index].row)?;
        next.extend(sources[index].advance()?.map(|case| Reverse((case, index))));
    }
    Ok(())
}
