//! The folder of `--regressions`: the puzzles that programs have failed before.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pipefuzz_generator::{Profile, Puzzle};

use super::test_data::{TestFile, natural_order};
use super::{cannot, create_file, create_folder, input_name, open_input, parse_puzzle, read_all};

pub(crate) struct Regressions {
    folder: PathBuf,
    /// Each with the name of its file. The newest comes first, since it is the likeliest to fail again.
    pub(crate) puzzles: Vec<(String, Puzzle)>,
}

impl Regressions {
    /// It makes the folder at once, so that one which cannot be made is refused before the work.
    pub(crate) fn open(folder: &Path, widest: Profile) -> Result<Regressions> {
        create_folder(folder)?;
        let mut inputs = Vec::new();
        for entry in fs::read_dir(folder).with_context(|| cannot("read", folder))? {
            let path = entry.with_context(|| cannot("read", folder))?.path();
            let is_hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("in"))
                && !is_hidden
            {
                inputs.push(path);
            }
        }
        inputs
            .sort_by(|one, other| natural_order(&other.to_string_lossy(), &one.to_string_lossy()));
        let mut puzzles = Vec::new();
        for input in inputs {
            puzzles.push((input_name(&input), read(&input, widest)?));
        }
        Ok(Regressions {
            folder: folder.into(),
            puzzles,
        })
    }

    /// Returns the new file, unless the folder has that puzzle already.
    pub(crate) fn add(&mut self, puzzle: &Puzzle) -> Result<Option<PathBuf>> {
        if self.puzzles.iter().any(|(_, known)| known == puzzle) {
            return Ok(None);
        }
        let number = |name: &str| Path::new(name).file_stem()?.to_str()?.parse::<u32>().ok();
        let last = self
            .puzzles
            .iter()
            .filter_map(|(name, _)| number(name))
            .max();
        let mut next = u64::from(last.unwrap_or(0)) + 1;
        let file =
            |number: u64, extension: &str| self.folder.join(format!("{number:03}.{extension}"));
        while file(next, "in").exists() || file(next, "out").exists() {
            next += 1;
        }
        for (extension, text) in [
            ("in", puzzle.grid().to_string()),
            ("out", format!("{}\n", puzzle.answer())),
        ] {
            create_file(&file(next, extension), |mut file| {
                Ok(std::io::Write::write_all(&mut file, text.as_bytes())?)
            })?;
        }
        let input = file(next, "in");
        self.puzzles.insert(0, (input_name(&input), puzzle.clone()));
        Ok(Some(input))
    }
}

fn read(input: &Path, widest: Profile) -> Result<Puzzle> {
    let name = input_name(input);
    let bytes = read_all(open_input(input)?, &name)?;
    let puzzle = parse_puzzle(&bytes, &name)?;
    let needed = puzzle.profile();
    ensure!(
        needed <= widest,
        "{name} is not {widest}: it has {}; give --profile {needed}",
        puzzle.traits()
    );
    let answer = input.with_extension("out");
    let test = TestFile {
        name,
        input: bytes,
        answer: fs::read(&answer).ok(),
    };
    if let Some(fault) = test.answer_fault(&puzzle) {
        bail!("{}: {fault}", input_name(&answer));
    }
    Ok(puzzle)
}
