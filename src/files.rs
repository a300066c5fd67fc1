//! Reading and writing files, with errors that name the path.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use pipefuzz_generator::{Grid, Puzzle, validate};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::escape::visible_path;
use crate::interrupt::Cleanup;
use crate::units;

/// Far more than the largest puzzle takes in any encoding.
const LARGEST_INPUT: u64 = 32 << 20;

const RENAME_TRIES: u32 = 40;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

const STAGING_PREFIX: &str = ".pipefuzz-";
/// What a staging folder holds: a folder or a file that is being written.
const STAGED: [&str; 2] = ["folder", "file"];

pub(crate) fn cannot(action: &str, path: &Path) -> String {
    format!("cannot {action} {}", path.display())
}

/// The name of an input in messages.
pub(crate) fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { visible_path(path) }
}

/// A file, or standard input for `-`.
pub(crate) fn open_input(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", input_name(path)))?))
}

/// All of an input, unless it is larger than any puzzle.
pub(crate) fn read_all(source: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_INPUT + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= LARGEST_INPUT,
        "{name} is over {}, which is larger than any puzzle",
        units::bytes(LARGEST_INPUT)
    );
    Ok(bytes)
}

/// The bytes of a plain file. A pipe or a device could keep us waiting for ever.
pub(crate) fn read_plain_file(path: &Path, largest: u64) -> Result<Vec<u8>> {
    let is_plain = fs::metadata(path).with_context(|| cannot("read", path))?.is_file();
    ensure!(is_plain, "{} is a pipe or a device, and not a plain file", visible_path(path));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(largest + 1).read_to_end(&mut bytes))
        .with_context(|| cannot("read", path))?;
    ensure!(bytes.len() as u64 <= largest, "{} is larger than {}", visible_path(path), units::bytes(largest));
    Ok(bytes)
}

/// A puzzle of any profile, as people save it.
pub(crate) fn read_puzzle(path: &Path) -> Result<Puzzle> {
    parse_puzzle(&read_all(open_input(path)?, &input_name(path))?, &input_name(path))
}

pub(crate) fn parse_puzzle(bytes: &[u8], name: &str) -> Result<Puzzle> {
    validate(Grid::read(bytes).with_context(|| name.to_owned())?).with_context(|| format!("{name} is no puzzle"))
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| cannot("write", path))
}

/// Writes an input, and its answer beside it as `.out`.
pub(crate) fn write_test(input: &Path, puzzle: &Puzzle) -> Result<()> {
    write(input, puzzle.grid().to_string())?;
    write(&input.with_extension("out"), format!("{}\n", puzzle.answer()))
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| cannot("create the folder", path))
}

/// Where [`replace`] writes before it renames.
pub(crate) fn partial_name(name: &str) -> String {
    format!(".{name}.partial")
}

/// Writes a file so that, whatever happens, it is either all old or all new.
pub(crate) fn replace(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let (partial, path) = (folder.join(partial_name(name)), folder.join(name));
    let write = |mut file: File| file.write_all(contents.as_ref()).and_then(|()| file.sync_data());
    let written = File::create(&partial).and_then(write).and_then(|()| rename_over(&partial, &path));
    written.inspect_err(|_| drop(fs::remove_file(&partial))).with_context(|| cannot("write", &path))
}

/// Windows refuses while another program has the file open. A virus scanner soon lets go, and a spreadsheet does not.
pub(crate) fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for _ in 0..RENAME_TRIES {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => std::thread::sleep(RENAME_PAUSE),
            settled => return settled,
        }
    }
    Err(io::Error::other("another program seems to have it open; close that, and try again"))
}

/// Fails unless the path is free, or is a folder with nothing in it.
pub(crate) fn ensure_vacant(path: &Path) -> Result<()> {
    remove_abandoned_staging(path);
    match fs::read_dir(path).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Ok(false) => bail!("{} is not empty, and pipefuzz overwrites nothing; choose another --out", path.display()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(_) if path.is_file() => ensure_absent(path),
        Err(error) => Err(error).with_context(|| cannot("use the folder", path)),
    }
}

/// The files under a folder, sorted by name, leaving out what is hidden.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry.with_context(|| cannot("read", folder))?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// A short digest of some byte strings.
pub(crate) fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The stem of the `index`-th of `count` test files, counted from 1 and padded so that they sort as text.
pub(crate) fn test_stem(index: u64, count: u64) -> String {
    format!("{:0width$}", index + 1, width = count.to_string().len().max(2))
}

/// Builds a folder beside `out` and then renames it, so that a failure leaves nothing.
pub(crate) fn build_folder<T>(out: &Path, build: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    ensure_vacant(out)?;
    let _staged = Cleanup::begin();
    let (staging, _lock) = staging_beside(out)?;
    // A temporary folder is private, and one made inside it has the usual permissions.
    let inner = staging.path().join(STAGED[0]);
    create_folder(&inner)?;
    let built = build(&inner).with_context(|| cannot("write", out))?;
    if out.is_dir() {
        // An empty folder may be someone's working directory, or a mount point: fill it, and do not replace it.
        for entry in fs::read_dir(&inner)?.collect::<io::Result<Vec<_>>>()? {
            fs::rename(entry.path(), out.join(entry.file_name())).with_context(|| cannot("write", out))?;
        }
    } else {
        rename_over(&inner, out).with_context(|| cannot("write", out))?;
    }
    Ok(built)
}

/// Writes a new file whole or not at all.
pub(crate) fn create_file(out: &Path, fill: impl FnOnce(File) -> Result<()>) -> Result<()> {
    ensure_absent(out)?;
    let _staged = Cleanup::begin();
    let (staging, _lock) = staging_beside(out)?;
    let inner = staging.path().join(STAGED[1]);
    let written = File::create(&inner)
        .map_err(Into::into)
        .and_then(fill)
        .and_then(|()| Ok(tempfile::TempPath::try_from_path(&inner)?.persist_noclobber(out)?));
    written.with_context(|| cannot("write", out))
}

pub(crate) fn ensure_absent(path: &Path) -> Result<()> {
    ensure!(!path.exists(), "{} exists, and pipefuzz overwrites nothing; choose another --out", path.display());
    Ok(())
}

fn staging_beside(out: &Path) -> Result<(tempfile::TempDir, Option<FolderLock>)> {
    let parent = if out.is_dir() { Some(out) } else { out.parent() };
    let parent = parent.filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_folder(parent)?;
    remove_abandoned_staging(parent);
    let staging =
        tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent).with_context(|| cannot("write", out))?;
    let lock = lock_folder(staging.path());
    Ok((staging, lock))
}

/// A run that is killed outright leaves its staging folder, with its work in it and no lock on it.
fn remove_abandoned_staging(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().to_str().is_some_and(|name| name.starts_with(STAGING_PREFIX));
        if is_staging
            && STAGED.iter().any(|work| entry.path().join(work).exists())
            && lock_folder(&entry.path()).is_some()
        {
            drop(fs::remove_dir_all(entry.path()));
        }
    }
}

/// Held for as long as a folder is ours. The system releases it however the process ends.
pub(crate) struct FolderLock {
    _handle: Option<File>,
}

/// `None` if another process holds the lock. Where folders cannot be locked, the work goes on without.
pub(crate) fn lock_folder(path: &Path) -> Option<FolderLock> {
    let handle = lock_handle(path).ok();
    let is_taken = handle.as_ref().is_some_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock)));
    (!is_taken).then_some(FolderLock { _handle: handle })
}

#[cfg(unix)]
fn lock_handle(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so a temporary file that is named for it stands in.
#[cfg(windows)]
fn lock_handle(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let name = digest([fs::canonicalize(folder)?.as_os_str().as_encoded_bytes()]);
    let mut options = File::options();
    options.write(true).create(true).truncate(false).custom_flags(DELETE_ON_CLOSE);
    options.open(std::env::temp_dir().join(format!("pipefuzz-{name}.lock")))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| which::which(path).is_ok())
}
