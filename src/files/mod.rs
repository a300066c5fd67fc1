//! The files that commands read and write.

mod archive;
mod listing;
mod output;
mod regressions;
pub(crate) mod test_data;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub(crate) use archive::{archive_extension, is_archive};
pub(crate) use listing::Listing;
pub(crate) use output::{
    DEFAULT_PARENT, FolderLock, build_folder, create_file, ensure_absent, ensure_vacant,
    lock_folder, new_default_folder, partial_name, rename_over, replace,
};
use pipefuzz_common::escape::visible_path;
pub(crate) use pipefuzz_common::files::{cannot, create_folder, digest, read_plain_file, write};
use pipefuzz_common::units;
use pipefuzz_generator::{Grid, Puzzle, validate};
pub(crate) use regressions::Regressions;

/// The folder inside an `--out` of `check` that holds its saved results.
pub(crate) const SAVED_CHECK: &str = ".pipefuzz";
/// Far more than the largest puzzle takes in any encoding.
const LARGEST_INPUT: u64 = 32 << 20;

/// The name of an input in messages.
pub(crate) fn input_name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        visible_path(path)
    }
}

/// A file, or standard input for `-`.
pub(crate) fn open_input(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| {
        format!("cannot read {}", input_name(path))
    })?))
}

/// All of an input, unless it is larger than any puzzle.
pub(crate) fn read_all(source: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(LARGEST_INPUT + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= LARGEST_INPUT,
        "{name} is over {}, which is larger than any puzzle",
        units::bytes(LARGEST_INPUT)
    );
    Ok(bytes)
}

/// A puzzle of any profile, as people save it.
pub(crate) fn parse_puzzle(bytes: &[u8], name: &str) -> Result<Puzzle> {
    validate(Grid::read(bytes).with_context(|| name.to_owned())?)
        .with_context(|| format!("{name} is no puzzle"))
}

/// Writes an input, and its answer beside it as `.out`.
pub(crate) fn write_test(input: &Path, puzzle: &Puzzle) -> Result<()> {
    write(input, puzzle.grid().to_string())?;
    write(
        &input.with_extension("out"),
        format!("{}\n", puzzle.answer()),
    )
}

/// The stem of the `index`-th of `count` test files, counted from 1 and padded so that they sort as text.
pub(crate) fn test_stem(index: u64, count: u64) -> String {
    format!(
        "{:0width$}",
        index + 1,
        width = count.to_string().len().max(2)
    )
}

/// An input on one line, with `/` between its lines.
pub(crate) fn one_line(puzzle: &Puzzle) -> String {
    puzzle.grid().to_string().trim_end().replace('\n', "/")
}

pub(crate) fn from_one_line(line: &str, name: &str) -> Result<Puzzle> {
    parse_puzzle(line.replace('/', "\n").as_bytes(), name)
}
