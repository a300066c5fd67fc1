//! The files that `bench` saves, and holding a later run against them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pipefuzz_common::escape::csv_text;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::text::decode_exactly;
use pipefuzz_generator::Shape;
use serde::{Deserialize, Serialize};

use super::{Curve, Estimate, Plan, Results};
use crate::files::{self, cannot};

pub(crate) const FILES: [&str; 3] = ["bench.csv", "growth.csv", "bench.json"];
const FORMAT: u64 = 1;
const LARGEST_FILE: u64 = 16 << 20;
/// A solver is held to its times on this many of the largest sides.
const SIDES_COMPARED: usize = 3;
/// A busy machine alone can make a solver half as slow again.
const CLEARLY_SLOWER: f64 = 1.7;
/// A faster machine must not make an unchanged time look slow.
const SLOWER_ON_THE_CLOCK: f64 = 1.2;

#[derive(Serialize, Deserialize)]
struct Row {
    solver: String,
    mode: String,
    shape: String,
    side: usize,
    cells: usize,
    steps: usize,
    cases: u64,
    median_ns: Option<u64>,
    low_ns: Option<u64>,
    high_ns: Option<u64>,
    startup_ns: Option<u64>,
    verdict: Verdict,
}

const COLUMNS: &str =
    "solver,mode,shape,side,cells,steps,cases,median_ns,low_ns,high_ns,startup_ns,verdict";

#[derive(Serialize, Deserialize)]
struct Circumstances {
    format: u64,
    seed: u64,
    reference_ns: f64,
}

/// The contents of [`FILES`].
pub(crate) fn files(results: &Results) -> Result<[Vec<u8>; 3]> {
    let mut times = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(Vec::new());
    let mut growth = csv::Writer::from_writer(Vec::new());
    times.write_record(COLUMNS.split(','))?;
    growth.write_record(["solver", "shape", "exponent", "largest_side"])?;
    for solver in &results.solvers {
        for curve in &solver.curves {
            for point in &curve.points {
                times.serialize(Row {
                    solver: csv_text(&solver.name),
                    mode: solver.mode.name().into(),
                    shape: curve.shape.to_string(),
                    side: point.side,
                    cells: point.side.pow(2),
                    steps: point.steps,
                    cases: point.cases,
                    median_ns: point.time.map(|time| time.median as u64),
                    low_ns: point.time.map(|time| time.low as u64),
                    high_ns: point.time.map(|time| time.high as u64),
                    startup_ns: point.time.map(|_| point.startup_ns as u64),
                    verdict: point.verdict,
                })?;
            }
            let exponent = curve.exponent().map(|exponent| format!("{exponent:.2}"));
            growth.serialize((
                csv_text(&solver.name),
                curve.shape.name(),
                exponent,
                curve.largest_side(),
            ))?;
        }
    }
    let circumstances = Circumstances {
        format: FORMAT,
        seed: results.seed,
        reference_ns: results.reference_ns,
    };
    Ok([
        times.into_inner()?,
        growth.into_inner()?,
        serde_json::to_vec_pretty(&circumstances)?,
    ])
}

pub(crate) struct Baseline {
    rows: Vec<Row>,
    /// Without it, the machine is taken to be as fast as it was.
    circumstances: Option<Circumstances>,
}

pub(crate) struct Judgement {
    pub(crate) solver: String,
    pub(crate) change: Change,
}

pub(crate) enum Change {
    /// The baseline has no solver of that name.
    New,
    /// The noise of starting up hides its times.
    Unknown,
    /// How many times as long it takes now, on the shape where that is most.
    Measured {
        shape: Shape,
        ratio: f64,
        is_clearly_slower: bool,
    },
    /// It runs out of time on a side that it passed.
    TimesOut { shape: Shape, side: usize },
}

impl Judgement {
    pub(crate) fn is_slower(&self) -> bool {
        matches!(
            self.change,
            Change::TimesOut { .. }
                | Change::Measured {
                    is_clearly_slower: true,
                    ..
                }
        )
    }
}

impl Baseline {
    /// Fails unless it was taken on the puzzles of this plan.
    pub(crate) fn read(folder: &Path, plan: &Plan) -> Result<Baseline> {
        let path = folder.join(FILES[0]);
        let name = files::input_name(&path);
        let text = decode_exactly(&files::read_plain_file(&path, LARGEST_FILE)?, &name)?;
        let separator = text
            .bytes()
            .find(|byte| b",;\t".contains(byte))
            .unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .from_reader(text.as_bytes());
        let rows = reader.deserialize().collect::<Result<Vec<Row>, _>>();
        let baseline = Baseline {
            rows: rows.with_context(|| format!("{name} is damaged"))?,
            circumstances: Circumstances::read(&folder.join(FILES[2]))?,
        };
        baseline
            .ensure_same_puzzles(plan)
            .with_context(|| format!("{} is no baseline for this run", folder.display()))?;
        Ok(baseline)
    }

    fn ensure_same_puzzles(&self, plan: &Plan) -> Result<()> {
        if let Some(Circumstances { seed, .. }) = self.circumstances {
            ensure!(
                seed == plan.seed,
                "its --seed was {seed}, and is now {}",
                plan.seed
            );
        }
        for (shape, boards) in &plan.shapes {
            let rows: Vec<&Row> = self
                .rows
                .iter()
                .filter(|row| row.shape == shape.name())
                .collect();
            ensure!(!rows.is_empty(), "it has no times for --shape {shape}");
            let sides: Vec<usize> = boards.iter().map(|board| board.side).collect();
            for curve in rows.chunk_by(|one, other| one.solver == other.solver) {
                let saved: Vec<usize> = curve.iter().map(|row| row.side).collect();
                let has_ended_early = curve.iter().any(|row| row.verdict != Verdict::Ok);
                ensure!(
                    saved == sides || (has_ended_early && sides.starts_with(&saved)),
                    "its sizes are other ones: the sides were {saved:?}, and are now {sides:?}; give the same --max-side"
                );
            }
        }
        Ok(())
    }

    pub(crate) fn has(&self, solver: &str) -> bool {
        self.rows.iter().any(|row| row.solver == csv_text(solver))
    }

    pub(crate) fn judge(&self, results: &Results) -> Vec<Judgement> {
        let saved = self.circumstances.as_ref();
        let slowdown = saved.map_or(1.0, |saved| results.reference_ns / saved.reference_ns);
        let mut judgements = Vec::new();
        for solver in results
            .solvers
            .iter()
            .filter(|solver| !solver.curves.is_empty())
        {
            let changes = solver
                .curves
                .iter()
                .map(|curve| self.change(&solver.name, curve, slowdown));
            let worst = changes.max_by(|one, other| one.gravity().total_cmp(&other.gravity()));
            judgements.push(Judgement {
                solver: solver.name.clone(),
                change: worst
                    .filter(|_| self.has(&solver.name))
                    .unwrap_or(Change::New),
            });
        }
        judgements
    }

    /// `slowdown` is how many times as slow the machine is now.
    fn change(&self, solver: &str, curve: &Curve, slowdown: f64) -> Change {
        let shape = curve.shape;
        let before = |side: usize| {
            let is_it = |row: &&Row| {
                row.solver == csv_text(solver) && row.shape == shape.name() && row.side == side
            };
            let row = self.rows.iter().find(is_it)?;
            Some(Estimate {
                low: row.low_ns? as f64,
                median: row.median_ns? as f64,
                high: row.high_ns? as f64,
            })
        };
        let mut ratios = Vec::new();
        for (side, now) in curve.times().into_iter().rev().take(SIDES_COMPARED) {
            if let Some(before) = before(side).filter(|before| before.high > 0.0 && now.is_told()) {
                ratios.push((
                    now.over(before).low,
                    now.median / before.median.max(before.high / 3.0),
                ));
            }
        }
        let mean = |values: Vec<f64>| {
            (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
        };
        let (lows, medians): (Vec<f64>, Vec<f64>) = ratios.into_iter().unzip();
        let is_measured = !lows.is_empty();
        let low = mean(lows);
        let is_clearly_slower =
            is_measured && low / slowdown > CLEARLY_SLOWER && low > SLOWER_ON_THE_CLOCK;
        // One that was near the limit before may be tipped over it by noise alone.
        if let Some(failed) = curve.failed_point()
            && failed.verdict == Verdict::TimeLimit
            && before(failed.side).is_some()
            && (is_clearly_slower || !is_measured)
        {
            return Change::TimesOut {
                shape,
                side: failed.side,
            };
        }
        if !is_measured {
            return Change::Unknown;
        }
        Change::Measured {
            shape,
            ratio: mean(medians) / slowdown,
            is_clearly_slower,
        }
    }
}

impl Change {
    fn gravity(&self) -> f64 {
        match *self {
            Change::New | Change::Unknown => 0.0,
            Change::Measured {
                ratio,
                is_clearly_slower,
                ..
            } => ratio + 1e9 * f64::from(is_clearly_slower),
            Change::TimesOut { .. } => f64::INFINITY,
        }
    }
}

impl Circumstances {
    fn read(path: &Path) -> Result<Option<Circumstances>> {
        if !path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(path).with_context(|| cannot("read", path))?;
        let name = files::input_name(path);
        let saved: Circumstances = serde_json::from_str(&decode_exactly(&bytes, &name)?)
            .with_context(|| format!("{name} is damaged"))?;
        ensure!(
            saved.format <= FORMAT,
            "{name} was saved by a newer pipefuzz, in format {}",
            saved.format
        );
        ensure!(
            saved.reference_ns > 0.0,
            "{name} is damaged: its reference_ns is no time"
        );
        Ok(Some(saved))
    }
}

#[cfg(test)]
mod tests {
    use pipefuzz_common::outcome::Mode;

    use super::*;
    use crate::bench::{Point, SolverTimes};

    fn results(plan: &Plan, nanos_per_cell: f64, reference_ns: f64) -> Results {
        let point = |board: &crate::bench::boards::Board| {
            let median = nanos_per_cell * board.side.pow(2) as f64;
            let time = Some(Estimate {
                low: 0.9 * median,
                median,
                high: 1.1 * median,
            });
            Point {
                side: board.side,
                steps: 1,
                cases: 1,
                verdict: Verdict::Ok,
                time,
                startup_ns: 0.0,
            }
        };
        let curve = Curve {
            shape: Shape::Weave,
            points: plan.shapes[0].1.iter().map(point).collect(),
        };
        let solver = SolverTimes {
            name: "=a".into(),
            mode: Mode::Warm,
            curves: vec![curve],
            failure: None,
            compile_error: None,
            fault: None,
            fallback_note: None,
        };
        Results {
            seed: 0,
            solvers: vec![solver],
            reference_ns,
        }
    }

    #[test]
    fn three_times_as_slow_trips_the_gate_and_a_slower_or_faster_machine_does_not() {
        let plan = Plan::new(0, &[Shape::Weave], 30).unwrap();
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in FILES
            .iter()
            .zip(files(&results(&plan, 10.0, 100.0)).unwrap())
        {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let baseline = Baseline::read(folder.path(), &plan).unwrap();
        let runs = [
            (15.0, 100.0),
            (30.0, 100.0),
            (30.0, 300.0),
            (10.0, 30.0),
            (90.0, 300.0),
        ];
        let slower = runs.map(|(time, reference)| {
            baseline.judge(&results(&plan, time, reference))[0].is_slower()
        });
        assert_eq!(slower, [false, true, false, false, true]);
    }
}
