//! Whether a program may still run warm, and which of its passes are spawned plainly as well.

use std::time::Duration;

/// Spot checks of any case may take one part in this many of the warm time, and those of long routes as much again.
const SPOT_CHECK_SHARE: u32 = 32;

#[derive(Default)]
pub(super) struct WarmState {
    fallback: Option<String>,
    passes_are_in_doubt: bool,
    longest_route: usize,
    warm_time: Duration,
    /// Spent on spot checks of ordinary cases, and of long routes.
    check_time: [Duration; 2],
}

impl WarmState {
    pub(super) fn has_fallen_back(&self) -> bool {
        self.fallback.is_some()
    }

    pub(super) fn fall_back(&mut self, reason: String, passes_are_in_doubt: bool) {
        log::debug!("falling back to a new process for each case: {reason}");
        if self.fallback.is_none() || (passes_are_in_doubt && !self.passes_are_in_doubt) {
            self.fallback = Some(reason);
        }
        self.passes_are_in_doubt |= passes_are_in_doubt;
    }

    pub(super) fn passes_are_in_doubt(&self) -> bool {
        self.passes_are_in_doubt
    }

    pub(super) fn note(&self) -> Option<String> {
        self.fallback.as_ref().map(|reason| format!("It fell back to a new process for each case: {reason}."))
    }

    /// Notes a warm pass, and says whether to spawn it too. The longest route so far always is.
    pub(super) fn wants_spot_check(&mut self, steps: usize, took: Duration) -> bool {
        self.warm_time += took;
        let is_longest = steps > self.longest_route;
        self.longest_route = self.longest_route.max(steps);
        is_longest || self.check_time[self.budget_for(steps)] * SPOT_CHECK_SHARE < self.warm_time
    }

    pub(super) fn spot_checked(&mut self, steps: usize, took: Duration) {
        self.check_time[self.budget_for(steps)] += took;
    }

    fn budget_for(&self, steps: usize) -> usize {
        usize::from(4 * steps >= 3 * self.longest_route)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_route_is_always_spawned_and_others_when_there_is_time() {
        let (mut warm_state, tick) = (WarmState::default(), Duration::from_millis(1));
        assert!(warm_state.wants_spot_check(100, tick));
        warm_state.spot_checked(100, tick * 10);
        assert!(!warm_state.wants_spot_check(100, tick));
        assert!(warm_state.wants_spot_check(101, tick));
        assert!(warm_state.wants_spot_check(5, tick));
        warm_state.spot_checked(5, tick);
        assert!(!warm_state.wants_spot_check(5, tick));
        assert!(warm_state.wants_spot_check(5, tick * SPOT_CHECK_SHARE));
    }
}
