//! What pipefuzz and a supervisor say to each other. Each message follows its length.
//!
//! Pipefuzz sends a `Launch` and then a `Request` for each batch of cases. The supervisor sends `Reply`s.

use std::io::{self, Read, Write};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::exec::Attempt;

/// The hidden first argument that makes pipefuzz a supervisor.
pub(super) const SUPERVISOR_COMMAND: &str = "--internal-supervisor";

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// Sent while a case runs, so that the reader gets a chance to give up.
    Working,
    /// It comes with the bytes that the host holds while it waits.
    Done(Attempt, u64),
    Error(String),
}

pub(super) fn send(mut to: impl Write, message: &impl Serialize) -> Result<()> {
    let mut bytes = postcard::to_io(message, vec![0; 8])?;
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_ne_bytes());
    Ok(to.write_all(&bytes).and_then(|()| to.flush())?)
}

/// The bytes of the next message.
pub(super) fn receive(mut from: impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let mut bytes = vec![0; u64::from_ne_bytes(length) as usize];
    from.read_exact(&mut bytes).map(|()| bytes)
}
