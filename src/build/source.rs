//! A source file, as people really save it.

use std::path::Path;

use anyhow::Result;

use crate::escape::decode;
use crate::files::read_plain_file;

/// Judges take far less.
const LARGEST_SOURCE: u64 = 8 << 20;

#[derive(Clone)]
pub(crate) struct Source {
    /// The path, as the user gave it.
    pub(crate) name: String,
    /// In UTF-8, with no byte-order mark and with LF line ends.
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn read(path: &Path, name: &str) -> Result<Source> {
        let bytes = read_plain_file(path, LARGEST_SOURCE)?;
        Ok(Source { name: name.into(), text: decode(&bytes).replace("\r\n", "\n") })
    }
}
