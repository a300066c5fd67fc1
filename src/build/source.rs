//! A source file, as people really save it.

use std::path::Path;

use anyhow::Result;
use encoding_rs::{EUC_KR, Encoding, UTF_8, WINDOWS_1252};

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

/// The library's EUC-KR is CP949. Windows-1252 takes any bytes, and leaves the ASCII of the code as it is.
fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let exact = [UTF_8, EUC_KR]
        .into_iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    exact.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0).into_owned()
}
