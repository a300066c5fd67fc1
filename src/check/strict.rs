//! Asking whether a wrong program also fails on a strict puzzle, which is valid under every reading of the task.

use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Generator, Profile};

use super::hurry::{at_full_limit, for_seeking_loops};
use super::search::Search;
use super::{Checker, Covered, OnStrict};
use crate::campaign::{Contestant, Failure, shrink};
use crate::puzzles::Bounds;

/// The most of the budget that goes to the question.
const SHARE: f64 = 0.2;
/// The program gets this much CPU time for the floor of strict puzzles.
const FLOOR_TIME: Duration = Duration::from_secs(2);

impl Checker {
    /// `known` is a failure on a strict puzzle, if one was met on the way.
    pub(super) fn on_strict(
        &self,
        contestant: &Contestant,
        failure: &Failure,
        known: Option<Failure>,
        end: Instant,
    ) -> Result<OnStrict> {
        if failure.puzzle.profile() == Profile::Strict {
            return Ok(OnStrict::Same);
        }
        if failure.verdict == Verdict::TimeLimit
            && let Some(quick) = for_seeking_loops(contestant)?
        {
            let found = match self.search_strict(&quick, known.clone(), end)? {
                OnStrict::Fails(found) => found,
                passes => return Ok(passes),
            };
            if let Some(confirmed) = at_full_limit(contestant, &found)? {
                return Ok(OnStrict::Fails(confirmed.into()));
            }
        }
        self.search_strict(contestant, known, end)
    }

    pub(super) fn search_strict(
        &self,
        contestant: &Contestant,
        known: Option<Failure>,
        end: Instant,
    ) -> Result<OnStrict> {
        let strict = Bounds {
            profile: Profile::Strict,
            ..self.bounds
        };
        if Generator::new(strict.options(0)).is_err() {
            return Ok(OnStrict::Passes(Covered::default()));
        }
        let mut search =
            Search::new(contestant, self.seed, strict)?.with_floor(FLOOR_TIME, self.effort)?;
        // It gets less if the end is near, but always a quarter of its share.
        let now = Instant::now();
        let most = self.budget.mul_f64(SHARE);
        let end = now + end.saturating_duration_since(now).clamp(most / 4, most);
        Ok(
            match known.map_or_else(|| search.first_failure(end), |known| Ok(Some(known)))? {
                Some(found) => OnStrict::Fails(
                    shrink(&found, contestant, |puzzle| strict.admits(puzzle), end)?.into(),
                ),
                None => OnStrict::Passes(search.covered()),
            },
        )
    }
}
