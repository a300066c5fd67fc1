//! Taking a folder for a run, and saving progress in it.

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pipefuzz_common::escape::csv_text;
use pipefuzz_common::interrupt::Cleanup;
use pipefuzz_common::outcome::{Outcome, Verdict};

use super::rows::{DISAGREEMENTS, MOST_CELLS_LISTED, Rows, cases_table, is_listed};
use super::saved_rows::SavedRows;
use super::state::Checkpoint;
use super::{LeftOpen, State, state};
use crate::campaign::{Batch, CaseResult, Patience, SolverStats};
use crate::files::{self, DEFAULT_PARENT, FolderLock, lock_folder, one_line};

const REPORTS: [&str; 4] = ["summary.csv", "timings.csv", "report.html", "failures"];
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// On a slow disk saves grow rarer, so that they take one part in this many of the time.
const SAVE_SHARE: u32 = 100;

/// Writes the files that are made from the state of a run to a folder. The second path is where that will end up.
pub(crate) type WriteReports = fn(&Path, &Path, &State) -> Result<()>;

pub(crate) struct RunFolder {
    pub(crate) path: PathBuf,
    pub(crate) state: State,
    disagreements: Rows,
    cases: Option<Rows>,
    /// The reports that were not there when the run was opened.
    unwritten: Vec<PathBuf>,
    /// Time up to here is counted in the saved progress.
    timed_until: Instant,
    next_save: Instant,
    _lock: FolderLock,
}

impl RunFolder {
    /// Opens `out`, or else a folder under `reports/`.
    pub(crate) fn find_or_create(
        out: Option<&Path>,
        mut fresh: State,
        resume: bool,
        left_open: LeftOpen,
    ) -> Result<RunFolder> {
        let path = out.map(PathBuf::from).or_else(|| {
            resume
                .then(|| latest_unfinished(&fresh, left_open))
                .flatten()
        });
        let path = path.map_or_else(files::new_default_folder, Ok)?;
        if resume && State::is_saved_in(&path) {
            fresh.follow(&State::load(&path)?, left_open);
        }
        RunFolder::open(&path, fresh, resume)
    }

    /// Starts `fresh` in an empty or new folder, or with `resume` goes on with the same campaign if it is saved there.
    pub(super) fn open(path: &Path, fresh: State, resume: bool) -> Result<RunFolder> {
        files::create_folder(path)?;
        let lock = lock_folder(path)
            .with_context(|| format!("another run is writing to {}", path.display()))?;
        let state = if State::is_saved_in(path) {
            ensure!(
                resume,
                "{} holds a run already; add --resume to go on with it, or choose another --out",
                path.display()
            );
            let mut saved = State::load(path)?;
            let differences = saved.differences(&fresh);
            ensure!(
                differences.is_empty(),
                "cannot resume {}: {}",
                path.display(),
                differences.join("; ")
            );
            saved.not_run = fresh.not_run;
            saved
        } else {
            if resume {
                // All that a run can leave if it is killed before its first save.
                drop(fs::remove_file(path.join(files::partial_name(state::FILE))));
            }
            files::ensure_vacant(path)?;
            fresh.save(path).map(|()| fresh)?
        };
        let rows = |table: &_, length| Rows::open(path, table, length, state.progress.finished);
        let disagreements = rows(&DISAGREEMENTS, state.progress.disagreements_bytes)?;
        let cases = state
            .options
            .per_case
            .then(|| rows(&cases_table(state.format), state.progress.cases_bytes))
            .transpose()?;
        let timed_until = Instant::now();
        let next_save = Instant::now() + SAVE_INTERVAL;
        let unwritten = REPORTS
            .iter()
            .map(|name| path.join(name))
            .filter(|report| !report.exists())
            .collect();
        Ok(RunFolder {
            path: path.into(),
            state,
            disagreements,
            cases,
            unwritten,
            timed_until,
            next_save,
            _lock: lock,
        })
    }

    /// Forgets all that was counted, with its rows and its time.
    pub(crate) fn start_over(&mut self) -> Result<()> {
        let _saving = Cleanup::begin();
        self.write_state()?;
        self.state.tally.start_over();
        self.state.progress = Checkpoint::default();
        self.state.save(&self.path)?;
        self.disagreements = Rows::open(&self.path, &DISAGREEMENTS, 0, false)?;
        if self.cases.is_some() {
            self.cases = Some(Rows::open(
                &self.path,
                &cases_table(self.state.format),
                0,
                false,
            )?);
        }
        self.timed_until = Instant::now();
        Ok(())
    }

    /// The verdict in each saved row of `disagreements.csv` whose case is below `end`, by solver and case.
    pub(crate) fn listed_failures(&self, end: u64) -> Result<HashMap<(String, u64), String>> {
        let mut listed = HashMap::new();
        let progress = &self.state.progress;
        if progress.disagreements_bytes > 0 {
            let path = self.path.join(DISAGREEMENTS.file);
            let mut rows = SavedRows::open(
                &path,
                DISAGREEMENTS.header,
                progress.disagreements_bytes,
                false,
            )?;
            while let Some(case) = rows.advance()?.filter(|&case| case < end) {
                listed.insert((rows.row[1].to_owned(), case), rows.row[2].to_owned());
            }
        }
        Ok(listed)
    }

    /// Counts the cases and writes their rows. Breaks once no solver is left running.
    pub(crate) fn record(&mut self, batch: &Batch) -> Result<ControlFlow<()>> {
        let State {
            tally,
            options,
            progress,
            ..
        } = &mut self.state;
        let before = tally.cases;
        let patience = Patience {
            keep_going: options.keep_going,
            fail_fast: options.fail_fast,
        };
        let flow = tally.record(batch, patience, |case, stats, outcome| {
            if let Some(cases) = &mut self.cases {
                let name = csv_text(&stats.name);
                let verdict = outcome.verdict.name().into();
                cases.append([
                    case.number.to_string(),
                    name,
                    verdict,
                    outcome.nanos.to_string(),
                    case.facts.rows.to_string(),
                    case.facts.cols.to_string(),
                    case.facts.steps.to_string(),
                ])?;
            }
            let is_failure = outcome.verdict != Verdict::Ok;
            if is_failure
                && is_listed(
                    stats.failures(),
                    outcome.verdict.name(),
                    options.max_failures,
                )
            {
                self.disagreements.append(disagreement(
                    case,
                    stats,
                    outcome,
                    options.all_puzzles,
                )?)?;
            }
            Ok(())
        })?;
        if let Some(counted) = (tally.cases - before).checked_sub(1)
            && let Some(last) = batch.number(counted as usize)
        {
            progress.cases = options.numbering().slot(last) + 1;
        }
        Ok(flow)
    }

    pub(crate) fn is_save_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    /// Saves the progress, with the time spent since the last save.
    pub(crate) fn save(&mut self) -> Result<()> {
        let began = Instant::now();
        let _saving = Cleanup::begin();
        self.state.progress.elapsed_ms += (began - self.timed_until).as_millis() as u64;
        self.write_state()?;
        self.timed_until = began;
        self.next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * SAVE_SHARE);
        Ok(())
    }

    /// Writes the reports. The run counts as finished only once they all stand.
    pub(crate) fn conclude(
        &mut self,
        finished: bool,
        write_reports: impl FnOnce(&Path, &State) -> Result<()>,
    ) -> Result<()> {
        let _saving = Cleanup::begin();
        for report in std::mem::take(&mut self.unwritten) {
            ensure!(
                !report.exists(),
                "{} appeared during the run, and pipefuzz overwrites nothing; move it away, and add --resume",
                report.display()
            );
        }
        self.state.progress.finished = finished;
        write_reports(&self.path, &self.state)?;
        self.write_state()
    }

    pub(super) fn tables(&mut self) -> (&mut Rows, Option<&mut Rows>) {
        (&mut self.disagreements, self.cases.as_mut())
    }

    /// The rows reach the disk before the state that counts them.
    fn write_state(&mut self) -> Result<()> {
        self.state.progress.disagreements_bytes = self.disagreements.sync()?;
        self.state.progress.cases_bytes = self.cases.as_mut().map_or(Ok(0), Rows::sync)?;
        self.state.save(&self.path)
    }
}

fn disagreement(
    case: &CaseResult,
    stats: &SolverStats,
    outcome: &Outcome,
    all_puzzles: bool,
) -> Result<[String; 8]> {
    let puzzle = case
        .failed
        .context("a failed case came without its puzzle")?;
    Ok([
        case.number.to_string(),
        csv_text(&stats.name),
        outcome.verdict.to_string(),
        puzzle.answer().to_string(),
        csv_text(outcome.got()),
        puzzle.profile().to_string(),
        puzzle.traits().to_string(),
        if all_puzzles || puzzle.cells() <= MOST_CELLS_LISTED {
            one_line(puzzle)
        } else {
            String::new()
        },
    ])
}

/// The newest unfinished run under `reports/` that is the campaign `wanted`.
fn latest_unfinished(wanted: &State, left_open: LeftOpen) -> Option<PathBuf> {
    let mut folders: Vec<PathBuf> = fs::read_dir(DEFAULT_PARENT)
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    folders.sort();
    folders.into_iter().rev().find_map(|folder| {
        let saved = State::load(&folder)
            .ok()
            .filter(|saved| !saved.progress.finished)?;
        let mut wanted = wanted.clone();
        wanted.follow(&saved, left_open);
        let is_same =
            saved.seed == wanted.seed && saved.options.differences(&wanted.options).is_empty();
        is_same.then_some(folder)
    })
}
