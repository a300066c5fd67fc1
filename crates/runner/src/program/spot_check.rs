//! The fastest way in which a program may still run, and which of its passes are spawned plainly as well.

use std::time::Duration;

use crate::exec::Way;

/// Spot checks of any case may take one part in this many of the warm time, and those of long routes as much again.
const SPOT_CHECK_SHARE: u32 = 32;

#[derive(Default)]
pub(super) struct WarmState {
    pub(super) way: Way,
    /// Why it is spawned, although it has a host.
    fallback: Option<String>,
    /// A host and a spawn have disagreed in a way that could as well have gone the other way.
    has_misled: bool,
    has_passed_warm: bool,
    longest_route: usize,
    warm_time: Duration,
    /// Spent on spot checks of ordinary cases, and of long routes.
    check_time: [Duration; 2],
}

impl WarmState {
    /// Gives up a way that did not work for it. If that way has misled us, no host is trusted again.
    pub(super) fn fall_back(&mut self, from: Way, reason: String, has_misled: bool) {
        if from == Way::InPlace && !has_misled {
            log::debug!("no longer running in place: {reason}");
            self.way = self.way.max(Way::Fresh);
            return;
        }
        self.way = Way::Spawned;
        log::debug!("falling back to a new process for each case: {reason}");
        if self.fallback.is_none() || (has_misled && !self.has_misled) {
            self.fallback = Some(reason);
        }
        self.has_misled |= has_misled;
    }

    pub(super) fn passes_are_in_doubt(&self) -> bool {
        self.has_misled && self.has_passed_warm
    }

    /// Notes a warm pass that stands with no spawn, unless its way has been given up meanwhile.
    pub(super) fn accepts_pass(&mut self, way: Way) -> bool {
        self.has_passed_warm |= way == self.way;
        way == self.way
    }

    pub(super) fn note(&self) -> Option<String> {
        self.fallback
            .as_ref()
            .map(|reason| format!("It fell back to a new process for each case: {reason}."))
    }

    /// Notes a warm pass, and says whether to spawn it too. `longest` is the longest route that passed in its batch. If
    /// that is the longest so far, it always is.
    pub(super) fn wants_spot_check(
        &mut self,
        steps: usize,
        longest: usize,
        took: Duration,
    ) -> bool {
        self.warm_time += took;
        if steps == longest && steps > self.longest_route {
            self.longest_route = steps;
            return true;
        }
        self.check_time[self.budget_for(steps)] * SPOT_CHECK_SHARE < self.warm_time
    }

    /// Notes a pass in a process of its own, after which no shorter route sets a record.
    pub(super) fn spawn_passed(&mut self, steps: usize) {
        self.longest_route = self.longest_route.max(steps);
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
        let mut warm_state = WarmState::default();
        let tick = Duration::from_millis(1);
        assert!(warm_state.wants_spot_check(100, 100, tick));
        warm_state.spot_checked(100, tick * 10);
        assert!(!warm_state.wants_spot_check(100, 100, tick));
        assert!(!warm_state.wants_spot_check(101, 102, tick));
        assert!(warm_state.wants_spot_check(101, 101, tick));
        assert!(warm_state.wants_spot_check(5, 5, tick));
        warm_state.spot_checked(5, tick);
        assert!(!warm_state.wants_spot_check(5, 5, tick));
        assert!(warm_state.wants_spot_check(5, 5, tick * SPOT_CHECK_SHARE));
    }
}
