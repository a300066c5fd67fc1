//! Finding the inputs and answers in test data that someone already has.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::escape::{visible, visible_path};
use crate::files::{self, cannot};

/// Every set that pipefuzz exports has this file.
pub(crate) const MANIFEST: &str = "manifest.csv";

const LARGEST_ARCHIVED_FILE: u64 = 64 << 20;

pub(crate) struct TestFile {
    pub(crate) name: String,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Option<Vec<u8>>,
}

pub(crate) struct TestData {
    pub(crate) tests: Vec<TestFile>,
    /// It has our manifest.
    pub(crate) is_export: bool,
}

/// For an input, the names that its answer may have: `01.in` has `01.out` or `01.ans`, and `cijevi.in.1` has `cijevi.out.1`.
fn answer_names(name: &str) -> Option<[String; 2]> {
    let coci =
        || name.rsplit_once(".in.").filter(|(_, number)| number.starts_with(|first: char| first.is_ascii_digit()));
    let (stem, tail) = match name.strip_suffix(".in") {
        Some(stem) => (stem, String::new()),
        None => coci()
            .filter(|(_, number)| !number.contains(['/', '.']))
            .map(|(stem, number)| (stem, format!(".{number}")))?,
    };
    Some(["out", "ans"].map(|kind| format!("{stem}.{kind}{tail}")))
}

/// The inputs under a folder in the order of their names, or the one file that was given.
pub(crate) fn inputs_under(path: &Path) -> Result<Vec<PathBuf>> {
    let mut inputs = files::files_under(path)?;
    inputs.retain(|input| input == path || answer_names(&input.to_string_lossy()).is_some());
    ensure!(!inputs.is_empty(), "{} holds no .in file", path.display());
    Ok(inputs)
}

/// Reads a folder or a zip archive, in any layout that we export or in the COCI naming.
pub(crate) fn read(path: &Path) -> Result<TestData> {
    let mut entries = BTreeMap::new();
    if path.is_file() {
        unzip(&files::read_input(path)?, &mut entries)
            .with_context(|| format!("{} is neither a folder nor a zip archive", path.display()))?;
    } else {
        for file in files::files_under(path)? {
            let name = visible_path(file.strip_prefix(path)?);
            if is_relevant(&name) {
                entries.insert(name, files::read_input(&file)?);
            }
        }
    }
    let has =
        |entries: &BTreeMap<String, _>, file: &str| entries.keys().any(|name| name.rsplit('/').next() == Some(file));
    if has(&entries, "init.yml") {
        for (name, archive) in entries.clone().iter().filter(|(name, _)| name.ends_with(".zip")) {
            unzip(archive, &mut entries).with_context(|| cannot("read", &path.join(name)))?;
        }
    }
    // A package may also hold inputs that are invalid on purpose, to test its validator.
    let is_package = has(&entries, "problem.yaml");
    let is_judged = |name: &str| !is_package || name.contains("data/sample/") || name.contains("data/secret/");
    let test = |(name, input): (&String, &Vec<u8>)| {
        let answer = answer_names(name).filter(|_| is_judged(name))?.iter().find_map(|name| entries.get(name)).cloned();
        Some(TestFile { name: name.clone(), input: input.clone(), answer })
    };
    let tests: Vec<TestFile> = entries.iter().filter_map(test).collect();
    ensure!(!tests.is_empty(), "{} holds no test; expected names such as 01.in or cijevi.in.1", path.display());
    Ok(TestData { tests, is_export: has(&entries, MANIFEST) })
}

fn is_relevant(name: &str) -> bool {
    let is_litter = name.split('/').any(|part| part.starts_with("._") || part == "__MACOSX");
    !is_litter && name.split('.').skip(1).any(|part| ["in", "out", "ans", "zip", "yml", "yaml", "csv"].contains(&part))
}

fn unzip(archive: &[u8], entries: &mut BTreeMap<String, Vec<u8>>) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        let name = visible(file.name_raw(), false);
        if file.is_file() && is_relevant(&name) {
            let mut contents = Vec::new();
            file.take(LARGEST_ARCHIVED_FILE).read_to_end(&mut contents)?;
            entries.insert(name, contents);
        }
    }
    Ok(())
}
