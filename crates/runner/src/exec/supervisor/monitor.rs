//! Waiting for a case while it is held to its limits.

use std::os::fd::BorrowedFd;

use anyhow::{Result, bail};
use pipefuzz_common::interrupt::Interrupted;

use super::protocol::Reply;
use crate::exec::End;
use crate::exec::meter::Meter;
use crate::exec::scratch::Scratch;
use crate::exec::unix::{self, Event, Sampler};

/// Waits until `done` can be read, or a limit is broken.
pub(super) fn wait(
    done: BorrowedFd,
    mut meter: Meter,
    mut sample: Sampler,
    scratch: &Scratch,
) -> Result<Option<End>> {
    loop {
        match unix::wait_for(done, meter.interval())? {
            Event::Ready => return Ok(None),
            Event::InputClosed => bail!(Interrupted),
            Event::Tick => super::send(&Reply::Working)?,
        }
        if let Some(end) = meter.tick(sample()?, scratch.is_flooded()?) {
            return Ok(Some(end));
        }
    }
}
