//! Writing a file or a folder whole or not at all, and never over someone else's.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use pipefuzz_common::interrupt::Cleanup;

use super::{cannot, create_folder};

pub(crate) const DEFAULT_PARENT: &str = "reports";
const RENAME_TRIES: u32 = 40;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

const STAGING_PREFIX: &str = ".pipefuzz-";
/// What a staging folder holds: a folder or a file that is being written.
const STAGED: [&str; 2] = ["folder", "file"];

/// Where [`replace`] writes before it renames.
pub(crate) fn partial_name(name: &str) -> String {
    format!(".{name}.partial")
}

/// Writes a file so that, whatever happens, it is either all old or all new.
pub(crate) fn replace(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let partial = folder.join(partial_name(name));
    let path = folder.join(name);
    let write = |mut file: File| {
        file.write_all(contents.as_ref())
            .and_then(|()| file.sync_data())
    };
    let written = File::create(&partial)
        .and_then(write)
        .and_then(|()| rename_over(&partial, &path));
    written
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| cannot("write", &path))
}

/// Windows refuses while another program has the file open. A virus scanner soon lets go, and a spreadsheet does not.
pub(crate) fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for _ in 0..RENAME_TRIES {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => std::thread::sleep(RENAME_PAUSE),
            settled => return settled,
        }
    }
    Err(io::Error::other(
        "another program seems to have it open; close that, and try again",
    ))
}

/// Makes a new folder under `reports/`, named for the time in UTC.
pub(crate) fn new_default_folder() -> Result<PathBuf> {
    create_folder(Path::new(DEFAULT_PARENT))?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now())
        .to_string()
        .replace(':', "");
    let mut path = Path::new(DEFAULT_PARENT).join(&time);
    for attempt in 2.. {
        match fs::create_dir(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{time}-{attempt}"))
            }
            created => {
                created.with_context(|| cannot("create the folder", &path))?;
                break;
            }
        }
    }
    Ok(path)
}

/// Fails unless the path is free, or is a folder with nothing in it.
pub(crate) fn ensure_vacant(path: &Path) -> Result<()> {
    remove_abandoned_staging(path);
    match fs::read_dir(path).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Ok(false) => bail!(
            "{} is not empty, and pipefuzz overwrites nothing; choose another --out",
            path.display()
        ),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(_) if path.is_file() => ensure_absent(path),
        Err(error) => Err(error).with_context(|| cannot("use the folder", path)),
    }
}

/// Builds a folder beside `out` and then renames it, so that a failure leaves nothing.
pub(crate) fn build_folder<T>(out: &Path, build: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    // An empty folder may be someone's working directory, or a mount point. So it is filled, and not replaced.
    let is_filled = out.is_dir();
    let mut _out_lock = None;
    if is_filled {
        _out_lock = Some(
            lock_folder(out)
                .with_context(|| format!("another run is writing to {}", out.display()))?,
        );
    }
    ensure_vacant(out)?;
    let _staged = Cleanup::begin();
    let (staging, _lock) = staging_in(if is_filled { Some(out) } else { out.parent() }, out)?;
    // A temporary folder is private, and one made inside it has the usual permissions.
    let inner = staging.path().join(STAGED[0]);
    create_folder(&inner)?;
    let built = build(&inner).with_context(|| cannot("write", out))?;
    if is_filled {
        let entries = fs::read_dir(&inner)?.collect::<io::Result<Vec<_>>>()?;
        for entry in &entries {
            ensure_absent(&out.join(entry.file_name()))?;
        }
        for entry in &entries {
            fs::rename(entry.path(), out.join(entry.file_name()))
                .with_context(|| cannot("write", out))?;
        }
    } else if let Err(error) = rename_over(&inner, out) {
        // The system refuses to put a folder in the place of one that holds something.
        ensure_vacant(out)?;
        return Err(error).with_context(|| cannot("write", out));
    }
    Ok(built)
}

/// Writes a new file whole or not at all.
pub(crate) fn create_file(out: &Path, fill: impl FnOnce(File) -> Result<()>) -> Result<()> {
    ensure_absent(out)?;
    let _staged = Cleanup::begin();
    let (staging, _lock) = staging_in(out.parent(), out)?;
    let inner = staging.path().join(STAGED[1]);
    let written = File::create(&inner)
        .map_err(Into::into)
        .and_then(fill)
        .and_then(|()| Ok(tempfile::TempPath::try_from_path(&inner)?.persist_noclobber(out)?));
    written.with_context(|| cannot("write", out))
}

pub(crate) fn ensure_absent(path: &Path) -> Result<()> {
    ensure!(
        !path.exists(),
        "{} exists, and pipefuzz overwrites nothing; choose another --out",
        path.display()
    );
    Ok(())
}

fn staging_in(
    parent: Option<&Path>,
    out: &Path,
) -> Result<(tempfile::TempDir, Option<FolderLock>)> {
    let parent = parent
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    create_folder(parent)?;
    remove_abandoned_staging(parent);
    let staging = tempfile::Builder::new()
        .prefix(STAGING_PREFIX)
        .tempdir_in(parent)
        .with_context(|| cannot("write", out))?;
    let lock = lock_folder(staging.path());
    Ok((staging, lock))
}

/// A run that is killed outright leaves its staging folder, with its work in it and no lock on it.
fn remove_abandoned_staging(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staging = entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(STAGING_PREFIX));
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
    let is_taken = handle
        .as_ref()
        .is_some_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock)));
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
    let name = super::digest([fs::canonicalize(folder)?.as_os_str().as_encoded_bytes()]);
    let mut options = File::options();
    options
        .write(true)
        .create(true)
        .truncate(false)
        .custom_flags(DELETE_ON_CLOSE);
    options.open(std::env::temp_dir().join(format!("pipefuzz-{name}.lock")))
}
