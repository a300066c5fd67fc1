//! Four streams of cases, taken in turns: all puzzles by size, the required ones, the floor's, and random ones.
//!
//! Turns are counted in cases and not in time, so a solver meets the same cases in the same order on any machine.

use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_generator::{Enumerator, Generator, JUDGE_SIDE, Profile, Puzzle};
use pipefuzz_runner::program::RunMode;

use super::floor;
use crate::campaign::{Cases, Contestant, Failure, Job, shrink};
use crate::puzzles::required::required_within;
use crate::puzzles::{Bounds, Effort};

/// Nearly every fault that is not about size shows on a board of this many cells, so these come first.
const SMALL_BOARDS: usize = 12;
/// A program that fails everything does so on the smallest board, so a few of those come before the required ones.
const SMALLEST_FIRST: u64 = 2;
/// Running the smallest puzzles is cheaper than shrinking, and often makes it needless.
const TRIED_BEFORE_SHRINKING: u64 = 32;
const TRIED_AFTER_A_PROOF: u64 = 128;
const FLOOR_TURN: u64 = 500;
const FIRST_RANDOM_TURN: u64 = 16;
const LONGEST_EARLY_TURN: u64 = 256;
const SMALL_CASES_PER_RANDOM_CASE: u64 = 8;
/// Counting the puzzles that a proof needs stops here.
const LARGEST_PROOF: u64 = 4_000_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Covered {
    pub(crate) enumerated: u64,
    pub(crate) required: u64,
    /// The floor's random puzzles and those of the seed.
    pub(crate) random: u64,
    /// It passed the whole floor.
    pub(crate) is_thorough: bool,
    /// It passed every puzzle with at most this many cells.
    pub(crate) all_up_to_cells: Option<usize>,
}

impl Covered {
    pub(crate) fn cases(&self) -> u64 {
        self.enumerated + self.required + self.random
    }
}

#[derive(Clone, Copy)]
enum Stream {
    Enumerated,
    Required,
    Floor,
    Random,
}

#[derive(Clone, Copy)]
pub(super) struct Deadlines {
    /// No new failure is looked for after this.
    pub(super) search: Instant,
    /// The whole check ends here, with the reruns and the strict puzzles that follow the search.
    pub(super) end: Instant,
}

/// How far the search has come in one stream.
struct Cursor {
    cases: Cases,
    /// The number of the next case.
    next: u64,
    /// How many of the earlier ones were run, and so passed. The others lie outside the bounds.
    passed: u64,
}

impl Cursor {
    fn new(cases: Cases) -> Cursor {
        Cursor {
            cases,
            next: 0,
            passed: 0,
        }
    }
}

pub(super) struct Search<'a> {
    contestant: &'a Contestant,
    bounds: Bounds,
    /// A puzzle outside these is not run.
    only: Bounds,
    required_mode: RunMode,
    streams: [Cursor; 4],
    /// The floor is run until the passes have taken this much CPU time.
    floor_time: Duration,
    /// How many of the smallest puzzles the floor takes.
    floor_enumerated: u64,
    cpu_time: Duration,
    began: Instant,
    has_started_over: bool,
    /// A failure on a strict puzzle that was met on the way.
    pub(super) strict_failure: Option<Failure>,
}

impl<'a> Search<'a> {
    pub(super) fn new(contestant: &'a Contestant, seed: u64, bounds: Bounds) -> Result<Self> {
        let options = bounds.small().options(seed);
        let streams = [
            Cursor::new(Cases::Exhaustive(Enumerator::new(options.clone())?)),
            Cursor::new(Cases::Listed(required_within(bounds))),
            Cursor::new(Cases::Listed([].into())),
            Cursor::new(Cases::Random(Generator::new(options)?)),
        ];
        Ok(Search {
            contestant,
            bounds,
            only: bounds,
            required_mode: RunMode::Confirmed,
            floor_time: Duration::ZERO,
            floor_enumerated: 0,
            cpu_time: Duration::ZERO,
            streams,
            began: Instant::now(),
            has_started_over: false,
            strict_failure: None,
        })
    }

    /// It also runs the floor, whatever the deadline, unless the program uses up this much CPU time.
    pub(super) fn with_floor(mut self, floor_time: Duration, effort: Effort) -> Result<Self> {
        // The few large boards go first, so that a slow program meets them too.
        let mut puzzles = floor::oblong_puzzles(self.bounds);
        let small = floor::random_puzzles(self.bounds)?;
        puzzles.extend_from_slice(&small[..effort.share_of(small.len())]);
        self.streams[Stream::Floor as usize] = Cursor::new(Cases::Listed(puzzles.into()));
        let smallest = self
            .count_below(floor::ALL_UP_TO_CELLS + 1, u64::MAX)
            .unwrap_or(0);
        let floor_enumerated = effort.share_of(smallest as usize) as u64;
        Ok(Search {
            floor_time,
            floor_enumerated,
            ..self
        })
    }

    /// It runs only those of its puzzles that lie within narrower bounds.
    pub(super) fn only_within(self, only: Bounds) -> Self {
        Search { only, ..self }
    }

    /// A spawn varies all that a judge's start varies, such as the addresses in memory, and a host does not.
    pub(super) fn spawning_the_required(self) -> Self {
        Search {
            required_mode: RunMode::Spawned,
            ..self
        }
    }

    pub(super) fn covered(&mut self) -> Covered {
        let [enumerated, required, fixed, random] =
            self.streams.each_ref().map(|cursor| cursor.passed);
        let next_cells = self.cells_of(self.reached(Stream::Enumerated));
        let all_up_to_cells = Some(next_cells.min(self.bounds.small().max_side.pow(2) + 1) - 1)
            .filter(|&cells| cells >= self.cells_of(0));
        let is_thorough = fixed > 0 && self.rest_of_floor().iter().all(|&(_, count)| count == 0);
        Covered {
            enumerated,
            required,
            random: fixed + random,
            is_thorough,
            all_up_to_cells,
        }
    }

    /// A failure made as small as time allows, and whether it is proved smallest.
    pub(super) fn smallest_failure(
        &mut self,
        first: Failure,
        deadlines: Deadlines,
    ) -> Result<(Failure, bool)> {
        let mut failure = self.try_smallest(first, deadlines.end)?;
        // Shrinking may take half of what is left. A proof may then use what the search did not.
        let shrink_deadline =
            Instant::now() + deadlines.end.saturating_duration_since(Instant::now()) / 2;
        if !self.is_proved(&failure) {
            failure = shrink(
                &failure,
                self.contestant,
                |puzzle| self.bounds.admits(puzzle),
                shrink_deadline,
            )?;
        }
        let failure = self.prove(failure, deadlines.search.max(shrink_deadline))?;
        if !self.is_proved(&failure) {
            return Ok((failure, false));
        }
        // The enumeration often has a plainer one of the same size just ahead.
        let ahead = self.take(
            Stream::Enumerated,
            TRIED_AFTER_A_PROOF,
            Some(deadlines.search),
        )?;
        let failure = ahead
            .filter(|other| other.size() <= failure.size())
            .unwrap_or(failure);
        let is_proved = self.is_proved(&failure);
        Ok((failure, is_proved))
    }

    fn try_smallest(&mut self, failure: Failure, deadline: Instant) -> Result<Failure> {
        if self.is_proved(&failure) {
            return Ok(failure);
        }
        let untried = TRIED_BEFORE_SHRINKING.saturating_sub(self.reached(Stream::Enumerated));
        let small = self.take(Stream::Enumerated, untried, Some(deadline))?;
        Ok(small
            .filter(|small| small.size() < failure.size())
            .unwrap_or(failure))
    }

    /// Goes on through the puzzles with fewer cells, and returns the first of them that fails, or else `failure`.
    fn prove(&mut self, mut failure: Failure, deadline: Instant) -> Result<Failure> {
        while !self.is_proved(&failure) {
            let wanted = self
                .proof_length(&failure, deadline)
                .saturating_sub(self.reached(Stream::Enumerated));
            let had_started_over = self.has_started_over;
            match self.take(Stream::Enumerated, wanted, Some(deadline))? {
                Some(smaller) if smaller.puzzle.cells() < failure.puzzle.cells() => {
                    failure = smaller
                }
                _ if self.has_started_over != had_started_over => {}
                _ => break,
            }
        }
        Ok(failure)
    }

    /// Runs the required puzzles and the floor, however long that takes.
    pub(super) fn first_fixed_failure(&mut self) -> Result<Option<Failure>> {
        match self.take_turns(
            [
                (Stream::Enumerated, SMALLEST_FIRST),
                (Stream::Required, u64::MAX),
            ],
            None,
        )? {
            Some(failure) => Ok(Some(failure)),
            None => self.take_floor(),
        }
    }

    /// The deadline bounds only the search beyond the fixed puzzles.
    pub(super) fn first_failure(&mut self, deadline: Instant) -> Result<Option<Failure>> {
        if let Some(failure) = self.first_fixed_failure()? {
            return Ok(Some(failure));
        }
        let mut random = FIRST_RANDOM_TURN / 2;
        while Instant::now() < deadline {
            let is_early = self.cells_of(self.reached(Stream::Enumerated)) <= SMALL_BOARDS;
            random = if is_early {
                (2 * random).min(LONGEST_EARLY_TURN)
            } else {
                random.saturating_mul(2)
            };
            let enumerated = if is_early {
                random * SMALL_CASES_PER_RANDOM_CASE
            } else {
                random / 2
            };
            if let Some(failure) = self.take_turns(
                [(Stream::Enumerated, enumerated), (Stream::Random, random)],
                Some(deadline),
            )? {
                return Ok(Some(failure));
            }
        }
        // The floor is due again if a warm pass has turned out false since.
        self.take_floor()
    }

    fn take_floor(&mut self) -> Result<Option<Failure>> {
        while self.cpu_time < self.floor_time
            && self.rest_of_floor().iter().any(|&(_, count)| count > 0)
        {
            // A program that is too slow to finish should still meet some of each part.
            let turns = self
                .rest_of_floor()
                .map(|(stream, count)| (stream, count.min(FLOOR_TURN)));
            if let Some(failure) = self.take_turns(turns, None)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn take_turns(
        &mut self,
        turns: [(Stream, u64); 2],
        deadline: Option<Instant>,
    ) -> Result<Option<Failure>> {
        turns
            .into_iter()
            .find_map(|(stream, count)| self.take(stream, count, deadline).transpose())
            .transpose()
    }

    /// How many more cases of each stream the floor takes.
    fn rest_of_floor(&self) -> [(Stream, u64); 2] {
        let fixed = self.streams[Stream::Floor as usize]
            .cases
            .count_up_to(u64::MAX);
        [
            (Stream::Enumerated, self.floor_enumerated),
            (Stream::Floor, fixed),
        ]
        .map(|(stream, count)| (stream, count.saturating_sub(self.reached(stream))))
    }

    /// How many puzzles have fewer cells than this, unless that is `limit` or more.
    fn count_below(&self, cells: usize, limit: u64) -> Option<u64> {
        let mut all = self.streams[Stream::Enumerated as usize].cases.clone();
        (0..limit).find(|&case| all.case(case).is_none_or(|puzzle| puzzle.cells() >= cells))
    }

    fn reached(&self, stream: Stream) -> u64 {
        self.streams[stream as usize].next
    }

    fn cells_of(&self, enumerated: u64) -> usize {
        self.streams[Stream::Enumerated as usize]
            .cases
            .clone()
            .case(enumerated)
            .map_or(usize::MAX, |puzzle| puzzle.cells())
    }

    fn is_proved(&self, failure: &Failure) -> bool {
        // A long thin board has few cells, and the enumeration stops at the judge's side.
        let is_enumerated =
            self.bounds.max_side <= JUDGE_SIDE || failure.puzzle.cells() <= JUDGE_SIDE + 1;
        is_enumerated
            && !self.must_start_over()
            && self.cells_of(self.reached(Stream::Enumerated)) >= failure.puzzle.cells()
    }

    /// No proof and no `ok` may rest on warm passes once one of them has turned out false.
    fn must_start_over(&self) -> bool {
        !self.has_started_over && self.contestant.passes_are_in_doubt()
    }

    /// How far to go in the enumeration: to the failure's size if there may be time, and else through the small boards.
    fn proof_length(&self, failure: &Failure, end: Instant) -> u64 {
        let passed: u64 = self.streams.iter().map(|cursor| cursor.next).sum();
        let rate = passed as f64 / self.began.elapsed().as_secs_f64();
        // The rate so far includes starting up and shrinking, so it is taken several times over.
        let affordable =
            (8.0 * rate * end.saturating_duration_since(Instant::now()).as_secs_f64()) as u64;
        let small = || {
            self.count_below(failure.puzzle.cells().min(SMALL_BOARDS + 1), LARGEST_PROOF)
                .unwrap_or(0)
        };
        self.count_below(failure.puzzle.cells(), affordable.min(LARGEST_PROOF))
            .unwrap_or_else(small)
    }

    /// Runs the next `count` cases of a stream, up to the first failure.
    fn take(
        &mut self,
        stream: Stream,
        count: u64,
        deadline: Option<Instant>,
    ) -> Result<Option<Failure>> {
        let Cursor {
            cases,
            next,
            passed,
        } = &mut self.streams[stream as usize];
        let mode = if matches!(stream, Stream::Required) {
            self.required_mode
        } else {
            RunMode::Confirmed
        };
        let slots = *next..next.saturating_add(count);
        let mut failure = None;
        let is_floor =
            deadline.is_none() && !matches!(stream, Stream::Required) && !self.floor_time.is_zero();
        let admits = |puzzle: &Puzzle| self.only.admits(puzzle);
        // The generator and the enumeration cannot leave out crossings by themselves.
        let must_filter = self.only != self.bounds || !self.bounds.crossings;
        Job {
            slots,
            deadline,
            mode,
            only: must_filter.then_some(&admits),
            ..Job::new(cases, slice::from_ref(self.contestant))
        }
        .run(|batch| {
            Ok(batch.cases().try_for_each(|case| {
                failure = case.failure();
                if failure.is_some() {
                    return ControlFlow::Break(());
                }
                *next += 1;
                *passed += u64::from(case.outcomes[0].is_some());
                self.cpu_time += case.cpu_time();
                if is_floor && self.cpu_time >= self.floor_time {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            }))
        })?;
        if failure
            .as_ref()
            .is_some_and(|failure| failure.puzzle.profile() == Profile::Strict)
        {
            self.strict_failure.clone_from(&failure);
        }
        if self.must_start_over() {
            self.has_started_over = true;
            for stream in [Stream::Enumerated, Stream::Floor, Stream::Random] {
                let cursor = &mut self.streams[stream as usize];
                cursor.next = 0;
                cursor.passed = 0;
            }
        }
        Ok(failure)
    }
}
