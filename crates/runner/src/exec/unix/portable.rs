//! Watching processes on any Unix system: by their process group, and with `ps`.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, ensure};
use rustix::io::Errno;
use rustix::process::{WaitId, WaitIdOptions, waitid};

use super::{Sampler, Tracker, kill, pid};
use crate::exec::environment;
use crate::exec::meter::{Activity, Reading};

/// `ps` takes milliseconds, so it is not run at every tick.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);

pub(in crate::exec) struct Portable;

impl Tracker for Portable {
    fn exit_signal(&self, root: u32) -> Result<OwnedFd> {
        let child = pid(root)?;
        let (reader, writer) = io::pipe()?;
        // The child is left unreaped, so that `wait4` can still tell what it used.
        let wait = move || {
            waitid(
                WaitId::Pid(child),
                WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
            )
            .err()
        };
        thread::Builder::new().spawn(move || {
            while wait() == Some(Errno::INTR) {}
            drop(writer);
        })?;
        Ok(reader.into())
    }

    fn sampler(&self, root: u32, _: &[u32]) -> Sampler {
        let mut last = Reading::default();
        let mut taken_at = None::<Instant>;
        let mut activity = Activity::default();
        Box::new(move || {
            if taken_at.is_none_or(|time| time.elapsed() >= SAMPLE_INTERVAL) {
                last = group_sample(
                    &ps(&[
                        "-A", "-o", "pgid=", "-o", "rss=", "-o", "time=", "-o", "state=",
                    ])?,
                    root,
                );
                last.is_busy |= activity.is_recent(last.cpu);
                taken_at = Some(Instant::now());
            }
            Ok(last)
        })
    }

    /// A process that left its group is still known by the folder in its environment.
    fn end_all(&self, scratch: &Path) {
        let mark = format!(" TMPDIR={}", scratch.display());
        let all = ps(&["axeww", "-o", "pid=", "-o", "command="]).unwrap_or_default();
        let ours = all.lines().filter(|line| line.contains(&mark));
        ours.filter_map(|line| line.split_whitespace().next()?.parse().ok())
            .for_each(kill);
    }
}

fn ps(arguments: &[&str]) -> Result<String> {
    let output = environment::keep_only_places(&mut Command::new("ps"))
        .args(arguments)
        .stdin(Stdio::null())
        .output();
    let output = output
        .context("cannot run `ps`, which this system needs to hold programs to their limits")?;
    ensure!(
        output.status.success(),
        "`ps` failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn group_sample(listing: &str, group: u32) -> Reading {
    let mut sample = Reading::default();
    for fields in listing
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
    {
        if let [leader, kilobytes, time, state] = fields[..]
            && leader.parse() == Ok(group)
        {
            sample.memory += kilobytes.parse::<u64>().unwrap_or(0) * 1024;
            sample.cpu += cpu_time(time).unwrap_or_default();
            sample.is_busy |= state.starts_with(['R', 'D', 'U']);
        }
    }
    sample
}

/// Linux prints `00:01:02`, and macOS `1:02.50`.
fn cpu_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| {
        Some(sum * 60.0 + part.parse::<f64>().ok()?)
    })?;
    Duration::try_from_secs_f64(seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_summed_from_the_listing_of_either_system() {
        let sample = group_sample(
            "  7  100 00:01:02 S\n 70 9000 00:00:09 R\n  7   24  1:00.50 Ss+\n",
            7,
        );
        assert_eq!(
            (sample.memory, sample.cpu, sample.is_busy),
            (124 << 10, Duration::from_millis(122_500), false)
        );
        assert!(group_sample("7 1 0:00.01 R+", 7).is_busy);
    }
}
