//! The folder of `check --out`, while it is being filled.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pipefuzz_runner::compile::OtherInputs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Judged;
use super::saved::{Conditions, SavedResult};
use crate::files::{self, FolderLock, SAVED_CHECK, cannot, digest};
use crate::puzzles::Bounds;

const FORMAT: u32 = 1;
const INDEX: &str = "check.json";

/// Users keep this file, so a later version must still read it.
#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    /// What all the results were made with, by flag.
    settings: BTreeMap<String, String>,
    /// Every result that counts names its own conditions. If not, a result that names none has the settings above.
    #[serde(default)]
    results_name_conditions: bool,
    /// Each file that we wrote, with the digests that it may have. While it is being replaced there are two.
    files: BTreeMap<String, Vec<String>>,
}

pub(crate) struct Store {
    out: PathBuf,
    index: Index,
    conditions: Conditions,
    _lock: FolderLock,
}

impl Store {
    /// It writes at once, so that a folder which cannot be written is refused before the work.
    pub(crate) fn open(out: &Path, conditions: Conditions, resume: bool) -> Result<Store> {
        let settings = &conditions.settings;
        let folder = out.join(SAVED_CHECK);
        let shown = out.display();
        let is_result = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().contains(INDEX);
        let has_results = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .any(is_result);
        let is_alone = fs::read_dir(out).is_ok_and(|entries| entries.count() == 1);
        let is_begun = folder.is_dir() && (has_results || !is_alone);
        ensure!(
            resume || !is_begun,
            "{shown} is not empty: it holds a check. Add --resume, or choose another --out"
        );
        if !folder.is_dir() {
            files::ensure_vacant(out)?;
            files::create_folder(&folder).with_context(|| cannot("write", out))?;
        }
        let lock = files::lock_folder(&folder)
            .with_context(|| format!("another check is writing to {shown}"))?;
        let earlier: Option<Index> = if is_begun {
            read(&folder.join(INDEX))?
        } else {
            None
        };
        let index = earlier.unwrap_or(Index {
            format: FORMAT,
            settings: settings.clone(),
            results_name_conditions: true,
            files: BTreeMap::new(),
        });
        ensure!(
            index.format == FORMAT,
            "{shown} was saved by a newer pipefuzz, in format {}",
            index.format
        );
        for flag in index.settings.keys().chain(settings.keys()) {
            let [then, now] = [&index.settings, settings]
                .map(|all| all.get(flag).map_or("not given", String::as_str));
            ensure!(
                then == now,
                "{shown} cannot be resumed: {flag} was {then}, and is now {now}"
            );
        }
        let store = Store {
            out: out.into(),
            index,
            conditions,
            _lock: lock,
        };
        for name in store.index.files.keys() {
            store.ensure_ours(name)?;
        }
        store.write_index().map(|()| store)
    }

    /// A teacher may have put marks of their own into a file.
    fn ensure_ours(&self, name: &str) -> Result<()> {
        let is_inside = Path::new(name)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)));
        ensure!(
            is_inside,
            "{INDEX} in {} is damaged: it lists {name}",
            self.out.join(SAVED_CHECK).display()
        );
        let path = self.out.join(name);
        let known = self.index.files.get(name);
        let is_ours = fs::read(&path).map_or(true, |bytes| {
            known.is_some_and(|known| known.contains(&digest([bytes])))
        });
        ensure!(
            is_ours,
            "{} is not as pipefuzz left it, and pipefuzz overwrites nothing; move it away",
            path.display()
        );
        Ok(())
    }

    fn write_index(&self) -> Result<()> {
        files::replace(
            &self.out.join(SAVED_CHECK),
            INDEX,
            serde_json::to_string_pretty(&self.index)?,
        )
    }

    fn file_of(name: &str) -> String {
        format!("{}.json", digest([name]))
    }

    /// A result that still counts, with the digest of the other files that its program was built from.
    pub(super) fn load(
        &self,
        name: &str,
        key: &str,
        bounds: Bounds,
    ) -> Result<Option<(Judged, Option<String>)>> {
        let path = self.out.join(SAVED_CHECK).join(Store::file_of(name));
        let Some(mut saved) = read::<SavedResult>(&path)? else {
            return Ok(None);
        };
        let wanted = &self.conditions;
        let has_conditions = match &saved.conditions {
            Some(conditions) => conditions.meet(wanted),
            None => {
                !self.index.results_name_conditions
                    && !wanted.is_cold
                    && !wanted.confines_everything
            }
        };
        if saved.key != key || !has_conditions {
            return Ok(None);
        }
        let other_inputs = saved.other_inputs.take();
        Ok(Some((
            saved.load(bounds).with_context(|| damaged(&path))?,
            other_inputs,
        )))
    }

    /// What this machine could not run is not saved, so that it is tried again.
    pub(super) fn save(
        &self,
        key: &str,
        judged: &Judged,
        other_inputs: &OtherInputs,
    ) -> Result<()> {
        let Some(mut saved) = SavedResult::of(key, judged) else {
            return Ok(());
        };
        saved.conditions = Some(self.conditions.clone());
        saved.other_inputs = match other_inputs {
            OtherInputs::None => None,
            OtherInputs::Known(digest) => Some(digest.clone()),
            OtherInputs::Unknown => Some("unknown".into()),
        };
        files::replace(
            &self.out.join(SAVED_CHECK),
            &Store::file_of(&judged.0.name),
            serde_json::to_string(&saved)?,
        )
    }

    /// Makes these the folder's files, in place of those that we wrote before.
    pub(crate) fn publish(&mut self, contents: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        for name in self.index.files.keys().chain(contents.keys()) {
            self.ensure_ours(name)?;
        }
        let digests: BTreeMap<_, _> = contents
            .iter()
            .map(|(name, bytes)| (name.clone(), vec![digest([bytes])]))
            .collect();
        for (name, new) in digests.iter() {
            self.index
                .files
                .entry(name.clone())
                .or_default()
                .extend(new.clone());
        }
        self.write_index()?;
        for path in self
            .index
            .files
            .keys()
            .filter(|name| !contents.contains_key(*name))
            .map(|name| self.out.join(name))
        {
            // A folder goes with the last of its files.
            drop((fs::remove_file(&path), path.parent().map(fs::remove_dir)));
        }
        let partial = self.out.join(SAVED_CHECK).join(files::partial_name("page"));
        for (name, bytes) in contents {
            let path = self.out.join(name);
            files::create_folder(path.parent().unwrap_or(&self.out))?;
            files::write(&partial, bytes)?;
            files::rename_over(&partial, &path).with_context(|| cannot("write", &path))?;
        }
        self.index.files = digests;
        self.write_index()
    }
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged; delete it, and try again", path.display())
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => serde_json::from_slice(&read.with_context(|| cannot("read", path))?)
            .with_context(|| damaged(path)),
    }
}
