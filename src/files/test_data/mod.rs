//! Finding the inputs and answers in test data that someone already has.

mod jsonl;
mod names;

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};
pub(crate) use names::natural_order;
use names::{Role, is_usual_input, role};
use pipefuzz_common::escape::{spaced_tokens, visible};
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::{Profile, Puzzle};

use crate::files;
use crate::files::{Listing, is_archive};

/// Every set that pipefuzz exports has this file, and its header starts so.
pub(crate) const MANIFEST: &str = "manifest.csv";
const MANIFEST_HEADER: &str = "test,rows,cols,steps,profile,traits,origin,";
/// A small archive can hold far more than any memory, so reading stops here.
const MOST_BYTES_READ: u64 = 512 << 20;
/// An answer is a few bytes, and this much of a file shows whether it is one.
const ANSWER_BYTES_READ: u64 = 4096;
const ARCHIVES_DEEP: usize = 2;

pub(crate) struct TestFile {
    pub(crate) name: String,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Option<Vec<u8>>,
}

impl TestFile {
    /// What a judge that compares bytes would stumble over in its answer file.
    pub(crate) fn answer_blemish(&self) -> Option<&'static str> {
        let answer = self
            .answer
            .as_ref()
            .filter(|_| !self.name.contains(".jsonl:"))?;
        if answer.contains(&b'\r') {
            Some("its answer file has CRLF line ends")
        } else if !answer.ends_with(b"\n") {
            Some("its answer file has no final newline")
        } else {
            None
        }
    }

    /// What is wrong with its answer, if it has one.
    pub(crate) fn answer_fault(&self, puzzle: &Puzzle) -> Option<String> {
        let given = visible(&spaced_tokens(self.answer.as_ref()?, 8), false);
        (given != puzzle.answer().to_string()).then(|| {
            format!(
                "wrong answer: the file says `{given:.60}`, and the answer is `{}`",
                puzzle.answer()
            )
        })
    }
}

#[derive(Default)]
pub(crate) struct Survey {
    /// It has our manifest.
    pub(crate) is_export: bool,
    /// What looks like test data and was not used, each with the reason.
    pub(crate) unread: Vec<String>,
    /// How many more names the tests have, through links.
    pub(crate) shared: u64,
}

pub(crate) fn is_jsonl(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
}

/// Gives `take` the one input of a file or of standard input, or each of its lines of JSON.
pub(crate) fn read_file(file: &Path, mut take: impl FnMut(TestFile) -> Result<()>) -> Result<()> {
    let mut source = BufReader::new(files::open_input(file)?);
    let name = files::input_name(file);
    if is_jsonl(file) || source.fill_buf().is_ok_and(|start| start.starts_with(b"{")) {
        return jsonl::read(source, &name, take);
    }
    let input = files::read_all(source, &name)?;
    take(TestFile {
        input,
        name,
        answer: None,
    })
}

/// Gives `take` the inputs of a corpus. Files with the usual names come in the order of those names as text.
pub(crate) fn read_corpus(
    path: &Path,
    widest: Profile,
    mut take: impl FnMut(String, Puzzle) -> Result<()>,
) -> Result<()> {
    let mut take = |TestFile { name, input, .. }| {
        let puzzle = files::parse_puzzle(&input, &name)?;
        let needed = puzzle.profile();
        ensure!(
            needed <= widest,
            "{name} is not {widest}: it has {}; give --profile {needed}",
            puzzle.traits()
        );
        take(name, puzzle)
    };
    let is_one_input = path.is_file() && !is_jsonl(path) && !is_archive(&path.to_string_lossy());
    let mut inputs = if path.is_dir() {
        Listing::of(path)?.paths()
    } else {
        Vec::new()
    };
    inputs.retain(|input| is_usual_input(&input.to_string_lossy()));
    if is_one_input {
        inputs.push(path.into());
    }
    if inputs.is_empty() {
        return read(path, take).map(drop);
    }
    for input in inputs {
        let name = files::input_name(&input);
        take(TestFile {
            input: files::read_all(files::open_input(&input)?, &name)?,
            name,
            answer: None,
        })?;
    }
    Ok(())
}

/// Gives `take` each test of a folder, a zip archive or a JSONL file, one at a time.
pub(crate) fn read(path: &Path, mut take: impl FnMut(TestFile) -> Result<()>) -> Result<Survey> {
    let mut count = 0;
    let mut bytes = 0;
    let mut take = |test: TestFile| {
        count += 1;
        bytes += test.input.len() as u64;
        ensure!(
            bytes <= MOST_BYTES_READ,
            "{} holds over {} of inputs; split it",
            path.display(),
            units::bytes(MOST_BYTES_READ)
        );
        interrupt::check().and_then(|()| take(test))
    };
    let survey = if is_jsonl(path) && path.is_file() {
        jsonl::read(
            files::open_input(path)?,
            &files::input_name(path),
            &mut take,
        )
        .map(|()| Survey::default())
    } else {
        read_listing(Listing::of(path)?, &mut take)
    }?;
    let unread: String = survey
        .unread
        .iter()
        .map(|line| format!("\n{line}"))
        .collect();
    ensure!(
        count > 0,
        "{} holds no test; expected names such as 01.in, input1.txt or cijevi.in.1{unread}",
        path.display()
    );
    Ok(survey)
}

fn read_listing(
    mut listing: Listing,
    take: &mut impl FnMut(TestFile) -> Result<()>,
) -> Result<Survey> {
    let mut used = unpack_archives(&mut listing)?;
    let names = listing.names.clone();
    // A package may also hold inputs that are invalid on purpose, to test its validator.
    let is_judged = |name: &str| name.contains("data/sample/") || name.contains("data/secret/");
    let is_package = names.iter().any(|name| is_called(name, "problem.yaml"))
        && names.iter().any(|name| is_judged(name));
    let mut files: Vec<usize> = (0..names.len())
        .filter(|&index| !is_package || is_judged(&names[index]))
        .collect();
    files.sort_by(|&one, &other| natural_order(&names[one], &names[other]));
    let roles: Vec<(usize, Role, [String; 2])> = files
        .iter()
        .filter_map(|&index| role(&names[index]).map(|(role, keys)| (index, role, keys)))
        .collect();
    let mut answers: HashMap<(usize, &str), Vec<(Role, usize)>> = HashMap::new();
    for (index, role, keys) in roles.iter().filter(|(_, role, _)| *role != Role::Input) {
        for (kind, key) in keys.iter().enumerate() {
            answers
                .entry((kind, key))
                .or_default()
                .push((*role, *index));
        }
    }

    let outward = listing.links.iter().filter(|(_, is_inside)| !is_inside);
    let mut unread: Vec<String> = outward
        .map(|(name, _)| format!("{name}: a link to a folder or to nothing is not followed"))
        .collect();
    unread.extend(
        listing
            .repeated
            .iter()
            .map(|name| format!("{name}: only the last member of this name is read")),
    );
    let mut places = HashSet::new();
    let mut shared = 0;
    for (index, _, keys) in roles.iter().filter(|(_, role, _)| *role == Role::Input) {
        let mut partners = keys
            .iter()
            .enumerate()
            .find_map(|(kind, key)| answers.get(&(kind, key)))
            .cloned()
            .unwrap_or_default();
        partners.sort();
        used.extend(partners.iter().map(|&(_, partner)| partner).chain([*index]));
        unread.extend(partners.iter().skip(1).map(|&(_, other)| {
            format!(
                "{}: {} is taken as the answer",
                names[other], names[partners[0].1]
            )
        }));
        let answer = partners
            .first()
            .map(|&(_, partner)| listing.start_of(partner, ANSWER_BYTES_READ));
        if !places.insert((listing.real_place(*index), answer.clone())) {
            shared += 1;
            continue;
        }
        take(TestFile {
            name: names[*index].clone(),
            input: files::read_all(listing.open(*index)?, &names[*index])?,
            answer,
        })?;
    }
    let has_pairs = roles.iter().any(|(_, role, _)| *role == Role::Input);
    for index in files.into_iter().filter(|index| !used.contains(index)) {
        let name = &names[index];
        let reason = match role(name) {
            None if is_jsonl(Path::new(name)) && !has_pairs => {
                jsonl::read(listing.open(index)?, name, &mut *take)?;
                continue;
            }
            None if is_jsonl(Path::new(name)) || is_archive(name) => {
                "there are tests outside it, so audit it by itself"
            }
            None if looks_like_input(&listing.start_of(index, 32)) => {
                "it looks like an input, and its name does not say so"
            }
            None => continue,
            Some(_) => "an answer with no input",
        };
        unread.push(format!("{name}: {reason}"));
    }
    let is_ours = |index: usize| {
        is_called(&names[index], MANIFEST)
            && listing.start_of(index, MANIFEST_HEADER.len() as u64) == MANIFEST_HEADER.as_bytes()
    };
    Ok(Survey {
        is_export: (0..names.len()).any(is_ours),
        unread,
        shared,
    })
}

/// Opens the archives unless there are tests outside them, of which they may be a copy. Returns those that it opened.
fn unpack_archives(listing: &mut Listing) -> Result<HashSet<usize>> {
    let mut opened = HashSet::new();
    for _ in 0..ARCHIVES_DEEP {
        let has_inputs = listing
            .names
            .iter()
            .any(|name| role(name).is_some_and(|(role, _)| role == Role::Input));
        if has_inputs && !listing.names.iter().any(|name| is_called(name, "init.yml")) {
            break;
        }
        for index in 0..listing.names.len() {
            if is_archive(&listing.names[index]) && opened.insert(index) {
                listing.unpack(index)?;
            }
        }
    }
    Ok(opened)
}

fn is_called(name: &str, file: &str) -> bool {
    name.rsplit('/').next() == Some(file)
}

fn looks_like_input(start: &[u8]) -> bool {
    let words: Vec<&[u8]> = start
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .collect();
    let is_made_of = |word: &[u8], bytes: &[u8]| word.iter().all(|byte| bytes.contains(byte));
    match words[..] {
        // An answer has three words too, and its third is one character.
        [_, _, [_]] => false,
        [rows, cols, row, ..] => {
            is_made_of(&[rows, cols].concat(), b"0123456789") && is_made_of(row, b".MZ|-+1234")
        }
        _ => false,
    }
}
