//! Reading and writing files, with errors that name the path.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::escape::visible_path;
use crate::units;

pub fn cannot(action: &str, path: &Path) -> String {
    format!("cannot {action} {}", path.display())
}

/// The bytes of a plain file. A pipe or a device could keep us waiting for ever.
pub fn read_plain_file(path: &Path, largest: u64) -> Result<Vec<u8>> {
    let is_plain = fs::metadata(path)
        .with_context(|| cannot("read", path))?
        .is_file();
    ensure!(
        is_plain,
        "{} is a pipe or a device, and not a plain file",
        visible_path(path)
    );
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(largest + 1).read_to_end(&mut bytes))
        .with_context(|| cannot("read", path))?;
    ensure!(
        bytes.len() as u64 <= largest,
        "{} is larger than {}",
        visible_path(path),
        units::bytes(largest)
    );
    Ok(bytes)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| cannot("write", path))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| cannot("create the folder", path))
}

/// A short digest of some byte strings.
pub fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
