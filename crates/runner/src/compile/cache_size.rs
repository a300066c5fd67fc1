//! Keeping the cache within its size, without taking what any running pipefuzz needs.
//!
//! Each pipefuzz has a folder in the cache that it holds a lock on. It builds there, and leaves a file there for each
//! entry that it uses. The system ends a lock however its process ends, so the next run can clear the folder away.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;
use std::{env, io};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use pipefuzz_common::files::cannot;
use tempfile::TempDir;
use walkdir::WalkDir;

/// Each entry has this file, whose time says when the entry was last used.
pub(super) const CONTENTS_FILE: &str = "contents.json";
const LOCK_FILE: &str = "pipefuzz.lock";
/// It holds the bytes in all entries, so that most runs need not add them up.
const TOTAL_FILE: &str = "pipefuzz.size";
/// Where the folders of running processes lie, so that finding them takes no look at every entry.
const WORK_FOLDERS: &str = "pipefuzz.work";
const LEASE_EXTENSION: &str = "lease";
const DISK_BLOCK: u64 = 4096;
/// A full cache is trimmed to this many tenths of its size, so that the next build does not trim it again.
const TENTHS_KEPT: u64 = 9;

/// This process's part in the user's cache. It lasts for as long as some entry is leased.
pub(super) struct Cache {
    pub(super) root: PathBuf,
    size: u64,
    lock: Option<File>,
    work: Option<TempDir>,
    leases_made: AtomicU64,
}

/// An entry that must stay.
struct Lease {
    file: PathBuf,
    _cache: Arc<Cache>,
}

/// The entries that one program needs.
#[derive(Default)]
pub struct Leases(Mutex<Vec<Lease>>);

impl Cache {
    pub(super) fn open(size: u64) -> Result<Arc<Cache>> {
        static OPEN: Mutex<Weak<Cache>> = Mutex::new(Weak::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cache) = open.upgrade() {
            return Ok(cache);
        }
        let root = root()?;
        let cache = Arc::new(Cache::join(&root, size).with_context(|| cannot("write to", &root))?);
        *open = Arc::downgrade(&cache);
        Ok(cache)
    }

    fn join(root: &Path, size: u64) -> io::Result<Cache> {
        fs::create_dir_all(root.join(WORK_FOLDERS))?;
        let _turn = locked(root)?;
        let work = tempfile::tempdir_in(root.join(WORK_FOLDERS))?;
        let lock = locked(work.path())?;
        leased_entries(root);
        Ok(Cache {
            root: root.into(),
            size,
            lock: Some(lock),
            work: Some(work),
            leases_made: AtomicU64::new(0),
        })
    }

    pub(super) fn work_folder(&self) -> &Path {
        self.work.as_ref().map_or(&self.root, TempDir::path)
    }

    /// Call it before looking at the entry. It need not exist yet.
    pub(super) fn lease(self: &Arc<Cache>, entry: &str, leases: &Leases) -> io::Result<()> {
        let number = self.leases_made.fetch_add(1, Ordering::Relaxed);
        let file = self
            .work_folder()
            .join(format!("{entry}.{number}.{LEASE_EXTENSION}"));
        {
            let _turn = locked(&self.root)?;
            File::create(&file)?;
        }
        if let Ok(contents) = File::options()
            .write(true)
            .open(self.root.join(entry).join(CONTENTS_FILE))
        {
            drop(contents.set_modified(SystemTime::now()));
        }
        leases
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Lease {
                file,
                _cache: Arc::clone(self),
            });
        Ok(())
    }

    /// Counts a new entry, and trims the cache if that makes it too large. With `None`, all is counted afresh.
    pub(super) fn add(&self, entry: Option<&Path>) {
        self.count(entry.map(size_of));
    }

    fn count(&self, added: Option<u64>) {
        let Ok(_turn) = locked(&self.root) else {
            return;
        };
        let file = self.root.join(TOTAL_FILE);
        let known = fs::read_to_string(&file)
            .ok()
            .and_then(|text| text.parse::<u64>().ok());
        let total = match known.zip(added) {
            Some((known, added)) if known.saturating_add(added) <= self.size => known + added,
            _ => trim(&self.root, self.size),
        };
        if Some(total) != known {
            drop(fs::write(file, total.to_string()));
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // Windows removes no file that is open.
        self.lock = None;
        self.work = None;
        self.count(Some(0));
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.file));
    }
}

fn root() -> Result<PathBuf> {
    let named = env::var_os("PIPEFUZZ_CACHE")
        .filter(|value| !value.is_empty())
        .map(PathBuf::from);
    let root = named.or_else(|| {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("pipefuzz"),
        )
    });
    Ok(path::absolute(root.context(
        "there is no home folder for the cache; set PIPEFUZZ_CACHE",
    )?)?)
}

fn lock_file(folder: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(folder.join(LOCK_FILE))
}

fn locked(folder: &Path) -> io::Result<File> {
    let file = lock_file(folder)?;
    file.lock()?;
    Ok(file)
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The entries that running processes use. On the way it removes what killed ones left.
fn leased_entries(root: &Path) -> HashSet<OsString> {
    let mut leased = HashSet::new();
    for work in children(&root.join(WORK_FOLDERS)) {
        let is_abandoned = lock_file(&work).is_ok_and(|file| file.try_lock().is_ok());
        if is_abandoned {
            drop(fs::remove_dir_all(&work));
            continue;
        }
        for lease in children(&work) {
            let name = lease.file_name().unwrap_or_default().to_string_lossy();
            leased.extend(name.split_once('.').map(|(entry, _)| entry.into()));
        }
    }
    leased
}

fn size_of(entry: &Path) -> u64 {
    let files = WalkDir::new(entry)
        .into_iter()
        .flatten()
        .filter_map(|file| file.metadata().ok());
    files
        .map(|file| file.len().next_multiple_of(DISK_BLOCK))
        .sum()
}

/// Drops the entries that were used longest ago, and returns the size of the rest. Nothing but entries is touched.
fn trim(root: &Path, size: u64) -> u64 {
    let mut entries = Vec::new();
    for path in children(root) {
        let name = path.file_name().unwrap_or_default().to_owned();
        let is_digest =
            name.len() == 32 && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit);
        if is_digest
            && let Ok(used) =
                fs::metadata(path.join(CONTENTS_FILE)).and_then(|file| file.modified())
        {
            entries.push((used, size_of(&path), name));
        }
    }
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    if total <= size {
        return total;
    }
    let leased = leased_entries(root);
    for (_, entry_size, name) in entries {
        if total > size / 10 * TENTHS_KEPT
            && !leased.contains(&name)
            && fs::remove_dir_all(root.join(name)).is_ok()
        {
            total -= entry_size;
        }
    }
    total
}
