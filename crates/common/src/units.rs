//! Numbers with their units.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A number and a noun that agrees with it.
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

pub fn duration(time: Duration) -> String {
    nanos(time.as_nanos() as u64)
}

/// To three significant digits.
pub fn nanos(nanos: u64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units
        .into_iter()
        .find(|&(scale, _)| nanos as f64 >= scale)
        .unwrap_or((1.0, "ns"));
    let value = nanos as f64 / scale;
    let precision = if value >= 100.0 {
        1.0
    } else if value >= 10.0 {
        10.0
    } else {
        100.0
    };
    format!("{} {unit}", (value * precision).round() / precision)
}

pub fn bytes(bytes: u64) -> String {
    if bytes >= 1 << 20 {
        format!("{} MB", bytes >> 20)
    } else {
        format!("{} KB", bytes >> 10)
    }
}

/// Never rounds some to none, or most to all.
pub fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        _ if part == 0 => "0%".into(),
        _ if part == whole => "100%".into(),
        share if share < 0.1 => "<0.1%".into(),
        share if share < 9.95 => format!("{share:.1}%"),
        share => format!("{:.0}%", share.min(99.0)),
    }
}

/// To a tenth, rounded down, for shares that are close to all.
pub fn fine_percent(part: u64, whole: u64) -> String {
    let tenths = 1000 * part / whole.max(1);
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// Reads a time with a unit, or else in seconds.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .context("expected a time such as 500ms, 30s or 2h")?;
    ensure!(
        !time.is_zero() && time.as_secs() < 1 << 28,
        "the time must be more than nothing and less than eight years"
    );
    Ok(time)
}

/// Reads a size in powers of 1024, as judges count. With no unit it is in megabytes.
pub fn parse_memory(text: &str) -> Result<u64> {
    let bytes = parse_size(text)?;
    ensure!(
        (8 << 20..=1 << 40).contains(&bytes),
        "the memory limit must be from 8M to 1024G"
    );
    Ok(bytes)
}

/// A bare number counts megabytes.
pub fn parse_size(text: &str) -> Result<u64> {
    let (number, unit) = text.split_at(
        text.find(|symbol: char| !symbol.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let shift = match unit.trim().to_ascii_lowercase().as_str() {
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let (number, shift) = number
        .parse::<u64>()
        .ok()
        .zip(shift)
        .context("expected a size such as 128M or 1G")?;
    Ok(number.saturating_mul(1 << shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_and_never_misleading() {
        assert_eq!(
            [7, 1234, 56_789_000, 1_000_000_000].map(nanos),
            ["7 ns", "1.23 µs", "56.8 ms", "1 s"]
        );
        assert_eq!(
            [0, 1, 250, 9999, 10_000].map(|part| percent(part, 10_000)),
            ["0%", "<0.1%", "2.5%", "99%", "100%"]
        );
    }
}
