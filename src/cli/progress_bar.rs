//! A line on standard error that shows what is going on, if that is a terminal.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::units;

use super::terminal::remark;
use crate::bench::BenchProgress;
use crate::campaign::run_folder::State;
use crate::fuzz::RunProgress;

const FULL: u64 = 1000;

/// It clears itself when dropped.
pub(super) struct StatusLine {
    bar: ProgressBar,
    run: OnceLock<RunStart>,
}

struct RunStart {
    began: Instant,
    cases_before: u64,
    /// How long after `began` the run will stop for time.
    time_left: Option<Duration>,
    total: Option<u64>,
}

impl StatusLine {
    pub(super) fn new() -> StatusLine {
        StatusLine {
            bar: ProgressBar::new(FULL).with_finish(ProgressFinish::AndClear),
            run: OnceLock::new(),
        }
    }

    /// Clears the line while something else is printed.
    pub(super) fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn show(&self, template: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_style(
                ProgressStyle::with_template(template)
                    .unwrap_or_else(|_| ProgressStyle::default_spinner()),
            );
            self.bar.enable_steady_tick(Duration::from_millis(100));
        }
    }
}

impl Progress for StatusLine {
    fn step(&self, description: &str) {
        self.show("{spinner} {wide_msg}");
        self.bar.set_message(description.to_owned());
    }

    fn remark(&self, text: &str) {
        self.bar.suspend(|| remark(text));
    }
}

impl BenchProgress for StatusLine {
    fn rounds_done(&self, done: u32, all: u32) {
        if done == 0 {
            self.show("{bar:20} {wide_msg}");
            // A thread that ticks would take time from the solvers.
            self.bar.disable_steady_tick();
        }
        self.bar
            .set_position(FULL * u64::from(done) / u64::from(all));
        self.bar.set_message(format!("Round {} of {all}", done + 1));
    }
}

impl RunProgress for StatusLine {
    fn start_cases(
        &self,
        state: &State,
        time_left: Option<Duration>,
        total: &dyn Fn() -> Option<u64>,
    ) {
        if !self.bar.is_hidden() {
            self.run.get_or_init(|| RunStart {
                total: total(),
                began: Instant::now(),
                cases_before: state.tally.cases,
                time_left,
            });
            self.show("{spinner} {bar:20} {wide_msg}");
        }
    }

    fn cases_done(&self, state: &State) {
        let Some(run) = self.run.get() else { return };
        let cases = state.tally.cases;
        let elapsed = run.began.elapsed().as_secs_f64();
        let rate = (cases - run.cases_before) as f64 / elapsed.max(1e-3);
        let by_cases = run
            .total
            .map(|total| total.saturating_sub(cases) as f64 / rate.max(1e-3));
        let by_time = run
            .time_left
            .map(|time| (time.as_secs_f64() - elapsed).max(0.0));
        let left = by_cases.into_iter().chain(by_time).reduce(f64::min);
        let spent = cases as f64 / rate.max(1e-3);
        self.bar
            .set_position(left.map_or(0, |left| (FULL as f64 * spent / (spent + left)) as u64));
        let left = left.map(|left| {
            format!(
                ", {} left",
                humantime::format_duration(Duration::from_secs(left as u64))
            )
        });
        let rate = units::count(rate as u64);
        let found = units::counted(state.tally.failures(), "disagreement");
        self.bar
            .set_message(format!("{rate}/s{}, {found}", left.unwrap_or_default()));
    }
}
