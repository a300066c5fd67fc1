//! How long a solver took, over any number of cases, in bounded memory.

use std::time::Instant;

use hdrhistogram::Histogram;

#[derive(Clone, Default)]
pub(crate) struct Timing {
    pub(crate) total_ns: u64,
    pub(crate) max_ns: u64,
    pub(crate) slowest_case: u64,
    histogram: Latencies,
}

impl Timing {
    /// Each bucket is a time in nanoseconds, and how many cases took about that long.
    pub(crate) fn from_parts(
        total_ns: u64,
        max_ns: u64,
        slowest_case: u64,
        buckets: &[(u64, u64)],
    ) -> Timing {
        let mut histogram = Latencies::default();
        for &(nanos, count) in buckets.iter() {
            histogram.add(nanos, count);
        }
        Timing {
            total_ns,
            max_ns,
            slowest_case,
            histogram,
        }
    }

    pub(crate) fn buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        self.histogram
            .0
            .iter_recorded()
            .map(|bucket| (bucket.value_iterated_to(), bucket.count_at_value()))
    }

    #[inline]
    pub(crate) fn record(&mut self, case: u64, nanos: u64) {
        if nanos > self.max_ns || self.cases() == 0 {
            self.max_ns = nanos;
            self.slowest_case = case;
        }
        self.total_ns += nanos;
        self.histogram.add(nanos, 1);
    }

    pub(crate) fn absorb(&mut self, other: &Timing) {
        if other.max_ns > self.max_ns || self.cases() == 0 {
            self.max_ns = other.max_ns;
            self.slowest_case = other.slowest_case;
        }
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        for (nanos, count) in other.buckets() {
            self.histogram.add(nanos, count);
        }
    }

    #[inline]
    pub(crate) fn cases(&self) -> u64 {
        self.histogram.0.len()
    }

    pub(crate) fn mean_ns(&self) -> u64 {
        self.total_ns.checked_div(self.cases()).unwrap_or(0)
    }

    /// Right to two significant digits.
    pub(crate) fn quantile_ns(&self, quantile: f64) -> u64 {
        self.histogram
            .0
            .value_at_quantile(quantile)
            .min(self.max_ns)
    }
}

#[derive(Clone)]
struct Latencies(Histogram<u64>);

impl Latencies {
    #[inline]
    fn add(&mut self, nanos: u64, count: u64) {
        if self.0.record_n(nanos, count).is_err() {
            self.0.saturating_record_n(nanos, count);
        }
    }
}

impl Default for Latencies {
    fn default() -> Self {
        Latencies(Histogram::new(2).expect("two significant digits are a valid precision"))
    }
}

/// The median time measured for doing nothing, which is part of every built-in solver's timing.
pub(crate) fn clock_cost() -> u64 {
    let mut samples: Vec<u64> = (0..1001)
        .map(|_| Instant::now().elapsed().as_nanos() as u64)
        .collect();
    *samples.select_nth_unstable(500).1
}
