//! From noisy times to what can be said of them.

/// The growth is read from this many of the largest sides.
const SIDES_FITTED: usize = 3;
/// If the bounds allow exponents that lie further apart than this, none is given.
const WIDEST_EXPONENT_RANGE: f64 = 0.8;

/// A median in nanoseconds, and the bounds that hold the true one 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) low: f64,
    pub(crate) median: f64,
    pub(crate) high: f64,
}

/// How many times as slow one is as another. The last two are infinite if the other's time may be nothing.
#[derive(Clone, Copy)]
pub(crate) struct Ratio {
    pub(crate) low: f64,
    pub(crate) median: f64,
    pub(crate) high: f64,
}

impl Estimate {
    /// It is 0 if there are no values.
    pub(super) fn median(values: &[f64]) -> f64 {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        middle(&sorted)
    }

    /// The bounds are values of the sample, so they assume nothing about the noise. There must be some value.
    pub(super) fn of(values: &[f64]) -> Estimate {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let count = sorted.len() as f64;
        let outside = (count / 2.0 - count.sqrt() - 0.5).max(0.0) as usize;
        // Taking off the start can leave less than nothing.
        Estimate {
            low: sorted[outside].max(0.0),
            median: middle(&sorted).max(0.0),
            high: sorted[sorted.len() - 1 - outside].max(0.0),
        }
    }

    /// Whether it stands out from the noise of starting up.
    pub(crate) fn is_told(self) -> bool {
        self.low > 0.0 && self.high <= 3.0 * self.low
    }

    pub(crate) fn over(self, other: Estimate) -> Ratio {
        Ratio {
            low: self.low / other.high.max(1.0),
            median: self.median / other.median,
            high: self.high / other.low,
        }
    }
}

fn middle(sorted: &[f64]) -> f64 {
    match sorted.len() {
        0 => 0.0,
        count => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
    }
}

/// Time grows as cells to this power on the largest boards, if that can be told.
pub(super) fn exponent(times: &[(usize, Estimate)]) -> Option<f64> {
    let fitted = &times[times.len().checked_sub(SIDES_FITTED)?..];
    if !fitted.iter().all(|(_, time)| time.is_told()) {
        return None;
    }
    let log_cells = |side: usize| 2.0 * (side as f64).ln();
    let center = fitted.iter().map(|&(side, _)| log_cells(side)).sum::<f64>() / fitted.len() as f64;
    let mut spread = 0.0;
    let mut slope = 0.0;
    let mut range = 0.0;
    for &(side, time) in fitted {
        let offset = log_cells(side) - center;
        spread += offset * offset;
        slope += offset * time.median.ln();
        range += offset.abs() * (time.high / time.low).ln();
    }
    (range / spread <= WIDEST_EXPONENT_RANGE).then_some(slope / spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(power: f64, noise: f64) -> Vec<(usize, Estimate)> {
        let point = |side: usize| {
            let median = (side as f64).powf(2.0 * power);
            (
                side,
                Estimate {
                    low: median / noise,
                    median,
                    high: median * noise,
                },
            )
        };
        [50, 100, 141, 200].map(point).into()
    }

    #[test]
    fn the_exponent_is_found_unless_the_noise_or_too_few_sizes_hide_it() {
        for power in [0.5, 1.0, 2.0] {
            assert!((exponent(&curve(power, 1.1)).unwrap() - power).abs() < 1e-9);
        }
        assert_eq!(exponent(&curve(1.0, 1.5)), None);
        assert_eq!(exponent(&curve(1.0, 1.0)[..2]), None);
    }

    #[test]
    fn a_few_wild_values_move_neither_the_median_nor_its_bounds() {
        let mut values = vec![100.0; 25];
        values.extend([-5.0, 1e9, 1e9, 1e9, 1e9]);
        assert_eq!(
            Estimate::of(&values),
            Estimate {
                low: 100.0,
                median: 100.0,
                high: 100.0
            }
        );
        assert!(!Estimate::of(&[-3.0, 1.0, 4.0]).is_told());
    }
}
