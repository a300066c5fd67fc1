//! The tally as `run.json` holds it. These types are the run format, and the tallies may change without them.

use anyhow::{Context, Result};
use pipefuzz_common::outcome::{Evidence, Mode, Verdict};
use pipefuzz_generator::{Grid, validate};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::campaign::{
    Breakdown, FailedTogether, Failure, SmallestFailure, SolverStats, TIME_LIMITS_TOLERATED, Tally,
    Timing,
};

pub(super) fn serialize<S: Serializer>(tally: &Tally, serializer: S) -> Result<S::Ok, S::Error> {
    let &Tally {
        cases,
        sizes,
        routes,
        gaps,
        ..
    } = tally;
    let covered = SavedBreakdown::of(&tally.covered);
    let solvers = tally.solvers.iter().map(SavedSolver::of).collect();
    SavedTally {
        cases,
        covered,
        sizes,
        routes,
        gaps,
        solvers,
        together: tally.together.clone(),
    }
    .serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tally, D::Error> {
    let SavedTally {
        cases,
        covered,
        sizes,
        routes,
        gaps,
        solvers,
        together,
    } = SavedTally::deserialize(deserializer)?;
    let solvers = solvers
        .into_iter()
        .map(SavedSolver::load)
        .collect::<Result<_>>()
        .map_err(serde::de::Error::custom)?;
    Ok(Tally {
        cases,
        covered: covered.load(),
        sizes,
        routes,
        gaps,
        solvers,
        together,
    })
}

#[derive(Serialize, Deserialize)]
struct SavedTally {
    cases: u64,
    covered: SavedBreakdown,
    sizes: [u64; 9],
    routes: [u64; 6],
    gaps: [u64; 3],
    solvers: Vec<SavedSolver>,
    together: Option<FailedTogether>,
}

#[derive(Serialize, Deserialize)]
struct SavedBreakdown {
    answers: [u64; 7],
    traits: [u64; 4],
    no_trait: u64,
}

impl SavedBreakdown {
    fn of(counts: &Breakdown) -> SavedBreakdown {
        SavedBreakdown {
            answers: counts.answers,
            traits: counts.traits,
            no_trait: counts.no_trait,
        }
    }

    fn load(self) -> Breakdown {
        Breakdown {
            answers: self.answers,
            traits: self.traits,
            no_trait: self.no_trait,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SavedSolver {
    name: String,
    verdicts: [u64; 7],
    tried: SavedBreakdown,
    failed: SavedBreakdown,
    timings: [SavedTiming; 9],
    #[serde(rename = "specimens")]
    smallest_failures: Vec<SavedSmallest>,
    /// A compiler's message and each reason for leaving it out are among these, in the words of [`read_note`].
    notes: Vec<String>,
    /// Where it is missing, the number of time limits decides.
    stopped: Option<bool>,
    #[serde(default)]
    distrusts_hosts: bool,
    mode: Option<Mode>,
}

impl SavedSolver {
    fn of(stats: &SolverStats) -> SavedSolver {
        SavedSolver {
            name: stats.name.clone(),
            verdicts: stats.verdicts,
            tried: SavedBreakdown::of(&stats.tried),
            failed: SavedBreakdown::of(&stats.failed),
            timings: stats.timings.each_ref().map(SavedTiming::of),
            smallest_failures: stats
                .smallest_failures
                .iter()
                .map(SavedSmallest::of)
                .collect(),
            notes: stats.all_notes(),
            stopped: Some(stats.is_retired),
            distrusts_hosts: stats.distrusts_hosts,
            mode: stats.mode,
        }
    }

    fn load(self) -> Result<SolverStats> {
        let SavedSolver {
            name,
            verdicts,
            notes,
            ..
        } = self;
        let smallest_failures = self
            .smallest_failures
            .into_iter()
            .map(SavedSmallest::load)
            .collect::<Result<_>>()?;
        let tried = self.tried.load();
        let failed = self.failed.load();
        let mut stats = SolverStats {
            name,
            verdicts,
            tried,
            failed,
            smallest_failures,
            ..Default::default()
        };
        for note in notes {
            read_note(note, &mut stats);
        }
        stats.distrusts_hosts = self.distrusts_hosts;
        stats.mode = self.mode;
        stats.is_retired = self
            .stopped
            .unwrap_or(stats.count(Verdict::TimeLimit) >= TIME_LIMITS_TOLERATED);
        for (timing, saved) in stats.timings.iter_mut().zip(self.timings) {
            *timing = saved.load()?;
        }
        Ok(stats)
    }
}

/// These words are part of the run format.
fn read_note(note: String, stats: &mut SolverStats) {
    if let Some(message) = note.strip_prefix("compile-error\n") {
        stats.compile_error = Some(message.into());
    } else if let Some(rest) = note.strip_prefix("It was left out from case ")
        && let Some((case, reason)) = rest.split_once(" on, as it could not be run: ")
        && let Ok(case) = case.parse()
    {
        stats.leave_out(case, reason);
    } else {
        stats.notes.push(note);
    }
}

#[derive(Serialize, Deserialize)]
struct SavedTiming {
    total_ns: u64,
    max_ns: u64,
    slowest_case: u64,
    /// It holds `nanoseconds:count` pairs, which no library's own format can outdate.
    histogram: String,
}

impl SavedTiming {
    fn of(timing: &Timing) -> SavedTiming {
        let &Timing {
            total_ns,
            max_ns,
            slowest_case,
            ..
        } = timing;
        let histogram = timing
            .buckets()
            .map(|(nanos, count)| format!("{nanos}:{count}"))
            .collect::<Vec<_>>()
            .join(" ");
        SavedTiming {
            total_ns,
            max_ns,
            slowest_case,
            histogram,
        }
    }

    fn load(self) -> Result<Timing> {
        let bucket = |pair: &str| {
            let parsed = pair
                .split_once(':')
                .and_then(|(nanos, count)| nanos.parse().ok().zip(count.parse().ok()));
            parsed.with_context(|| format!("`{pair}` is not `nanoseconds:count`"))
        };
        let buckets = self
            .histogram
            .split_whitespace()
            .map(bucket)
            .collect::<Result<Vec<_>>>()?;
        Ok(Timing::from_parts(
            self.total_ns,
            self.max_ns,
            self.slowest_case,
            &buckets,
        ))
    }
}

#[derive(Serialize, Deserialize)]
struct SavedSmallest {
    case: u64,
    failure: SavedFailure,
}

#[derive(Serialize, Deserialize)]
struct SavedFailure {
    /// The input, which must pass the validator again when it is loaded.
    puzzle: String,
    verdict: Verdict,
    got: String,
    ending: String,
    stderr: String,
}

impl SavedSmallest {
    fn of(SmallestFailure { case, failure }: &SmallestFailure) -> SavedSmallest {
        let Evidence {
            got,
            ending,
            stderr,
            ..
        } = failure.evidence.clone();
        let puzzle = failure.puzzle.grid().to_string();
        let verdict = failure.verdict;
        SavedSmallest {
            case: *case,
            failure: SavedFailure {
                puzzle,
                verdict,
                got,
                ending,
                stderr,
            },
        }
    }

    fn load(self) -> Result<SmallestFailure> {
        let SavedFailure {
            puzzle,
            verdict,
            got,
            ending,
            stderr,
        } = self.failure;
        let puzzle = validate(Grid::read(puzzle.as_bytes())?)?;
        Ok(SmallestFailure {
            case: self.case,
            failure: Failure {
                puzzle,
                verdict,
                evidence: Evidence {
                    got,
                    ending,
                    stderr,
                    ..Evidence::default()
                },
            },
        })
    }
}
