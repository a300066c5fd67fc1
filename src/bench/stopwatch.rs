//! Timing a few puzzles, and as many tiny ones beside them.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::outcome::{Evidence, Mode, Outcome, Verdict};
use pipefuzz_common::units;
use pipefuzz_runner::exec::thread_time;
use pipefuzz_runner::program::{Program, RunMode};

use super::boards::Board;
use crate::campaign::{Contestant, Failure};

/// A lap takes more puzzles until they take this long, so that the clock's own cost does not show.
const LAP_TIME: Duration = Duration::from_micros(500);
const MOST_PUZZLES: usize = 192;
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Stopwatch {
    /// How many puzzles a lap takes. It is 0 before the first.
    count: usize,
    next_puzzle: usize,
}

pub(super) enum Lap {
    /// The times are CPU time for one puzzle.
    Timed {
        cases: u64,
        nanos: f64,
        startup_nanos: f64,
    },
    /// A process of its own has confirmed it.
    Failed(Box<Failure>),
    /// Only its host failed, and it is now run in another way.
    Void,
}

/// The mean time, or the index of a puzzle that failed.
type Timed = Result<f64, (usize, Outcome)>;

impl Stopwatch {
    pub(super) fn lap(
        &mut self,
        contestant: &Contestant,
        board: &Board,
        tiny: &Board,
        limit: Duration,
    ) -> Result<Lap> {
        self.count = self.count.max(1);
        let picked: Vec<usize> = (self.next_puzzle..)
            .take(self.count)
            .map(|nth| nth % board.puzzles.len())
            .collect();
        self.next_puzzle += self.count;
        let began = Instant::now();
        let nanos = match time(contestant, board, &picked, limit)? {
            Ok(nanos) => nanos,
            Err((index, outcome)) => return confirmed(contestant, board, index, outcome),
        };
        let took = began.elapsed();
        // Failing the tiny puzzle is reported by itself, and leaves nothing to take off.
        let startup_nanos = time(contestant, tiny, &vec![0; self.count], limit)?.unwrap_or(0.0);
        // A batch program is started once for a lap, and the work should outweigh that.
        let is_short =
            took < LAP_TIME || (contestant.mode() == Mode::Batch && nanos < 3.0 * startup_nanos);
        let more = board.puzzles.len().max(2 * self.count);
        if is_short && more <= MOST_PUZZLES && more * board.cases[0].input.len() <= MOST_BYTES {
            self.count = more;
        }
        Ok(Lap::Timed {
            cases: picked.len() as u64,
            nanos,
            startup_nanos,
        })
    }
}

fn time(
    contestant: &Contestant,
    board: &Board,
    picked: &[usize],
    limit: Duration,
) -> Result<Timed> {
    if let Some(program) = contestant.program() {
        return time_program(program, board, picked);
    }
    let began = thread_time();
    for &index in picked {
        let outcome = contestant.run(&board.puzzles[index])?;
        if outcome.verdict != Verdict::Ok {
            return Ok(Err((index, outcome)));
        }
    }
    let each = (thread_time() - began) / picked.len() as u32;
    if each > limit {
        let ending = format!("used more than {} of CPU time", units::duration(limit));
        let evidence = Evidence {
            ending,
            ..Evidence::default()
        };
        return Ok(Err((
            picked[0],
            Outcome::failed(Verdict::TimeLimit, 0, evidence),
        )));
    }
    Ok(Ok(each.as_nanos() as f64))
}

fn time_program(program: &Program, board: &Board, picked: &[usize]) -> Result<Timed> {
    let cases: Vec<_> = picked
        .iter()
        .map(|&index| board.cases[index].clone())
        .collect();
    let mut nanos = Vec::new();
    let mut failure = None;
    program.run_each(
        &cases,
        RunMode::Unconfirmed,
        &AtomicBool::new(false),
        &mut |outcome| {
            if outcome.verdict != Verdict::Ok {
                failure = Some((picked[nanos.len()], outcome));
                return ControlFlow::Break(());
            }
            nanos.push(outcome.nanos);
            ControlFlow::Continue(())
        },
    )?;
    Ok(failure.map_or_else(
        || Ok(nanos.iter().sum::<u64>() as f64 / nanos.len() as f64),
        Err,
    ))
}

fn confirmed(
    contestant: &Contestant,
    board: &Board,
    index: usize,
    mut outcome: Outcome,
) -> Result<Lap> {
    let puzzle = &board.puzzles[index];
    if let Some(program) = contestant.program()
        && program.mode() != Mode::Spawned
    {
        outcome = contestant.spawn(puzzle)?;
        if outcome.verdict == Verdict::Ok {
            program.distrust_hosts();
        }
    }
    Ok(Failure::new(puzzle, &outcome).map_or(Lap::Void, |failure| Lap::Failed(failure.into())))
}

/// The time of a fixed piece of work that is like a solver's. Saved runs hold it, so the work must never change.
pub(super) fn reference_ns() -> f64 {
    let mut cells = vec![0_u8; 1 << 16];
    let began = thread_time();
    for lap in 0..8 {
        for at in 256..cells.len() {
            cells[at] = black_box(cells[at - 256]).wrapping_add((at + lap) as u8) & 15;
        }
    }
    black_box(&cells);
    (thread_time() - began).as_nanos() as f64
}
