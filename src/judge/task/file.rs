//! `task.toml`. These types are its format, and users keep such files, so a later version must still read this one.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use pipefuzz_common::escape::visible_path;
use pipefuzz_common::{text, units};
use pipefuzz_generator::{Generator, JUDGE_SIDE, MAX_SIDE, Profile};
use pipefuzz_runner::exec::Limits;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use walkdir::WalkDir;

use super::{Expect, License, OwnTest, Rights, Solution, Subtask, Task, own_tests};
use crate::files;
use crate::puzzles::Bounds;

const VERSION: u64 = 1;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_TESTS: u64 = 1000;
const DEFAULT_TESTS: u64 = 10;
const MOST_POINTS: u64 = 1_000_000;

type Text = Option<Spanned<String>>;
type Texts = Vec<Spanned<String>>;
type Number = Option<Spanned<u64>>;

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskFile {
    #[serde(rename = "version")]
    _version: u64,
    name: Text,
    title: Text,
    /// Stored files have this key, and it has no effect.
    #[serde(rename = "selection")]
    _selection: Option<u64>,
    seed: Option<u64>,
    profile: Text,
    time_limit: Text,
    memory_limit: Text,
    license: Text,
    rights_owner: Option<String>,
    samples: Option<Texts>,
    #[serde(default)]
    statements: BTreeMap<Spanned<String>, Spanned<String>>,
    #[serde(default)]
    subtasks: Vec<Spanned<SubtaskFile>>,
    #[serde(default)]
    solutions: Vec<SolutionFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubtaskFile {
    name: Text,
    points: Number,
    tests: Number,
    max_side: Number,
    crossings: Option<bool>,
    profile: Text,
    min_side: Number,
    includes: Option<Texts>,
    #[serde(default)]
    own_tests: Texts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolutionFile {
    path: Spanned<String>,
    expect: Text,
    passes: Option<Spanned<Texts>>,
}

struct Reader<'a> {
    path: &'a Path,
    text: String,
    warnings: RefCell<Vec<String>>,
}

impl Task {
    pub(crate) fn read(path: &Path) -> Result<Task> {
        let path = &if path.is_dir() {
            path.join("task.toml")
        } else {
            path.to_owned()
        };
        let text = text::decode_exactly(
            &files::read_plain_file(path, LARGEST_FILE)?,
            &visible_path(path),
        )?;
        let reader = Reader {
            path,
            text,
            warnings: RefCell::default(),
        };
        reader.value(&reader.parse::<Versioned>()?.version, |&version| {
            ensure!(
                version == VERSION,
                "this pipefuzz reads task files of version {VERSION}, and this is version {version}"
            );
            Ok(())
        })?;
        let file: TaskFile = reader.parse()?;
        let usual: Task = Task::default();
        let profile = reader
            .optional(&file.profile, |name| profile(name))?
            .unwrap_or(usual.profile);
        let mut subtasks: Vec<Subtask> = Vec::new();
        for subtask in &file.subtasks {
            subtasks.push(reader.subtask(subtask, &subtasks, profile, file.subtasks.len())?);
        }
        let one_line = |title: &String| {
            Some(title.clone())
                .filter(|title| !title.trim().is_empty() && !title.contains(char::is_control))
                .context("a title is one line of text")
        };
        let license = |name: &String| {
            License::named(name).context(
                "the licence is one of unknown, public domain, cc0, cc by, cc by-sa, educational and permission",
            )
        };
        Ok(Task {
            name: reader
                .optional(&file.name, |name| short_name(name))?
                .unwrap_or(usual.name),
            title: reader
                .optional(&file.title, one_line)?
                .unwrap_or(usual.title),
            seed: file.seed.unwrap_or(usual.seed),
            profile,
            limits: Limits {
                time: reader
                    .optional(&file.time_limit, |text| units::parse_duration(text))?
                    .unwrap_or(usual.limits.time),
                memory: reader
                    .optional(&file.memory_limit, |text| units::parse_memory(text))?
                    .unwrap_or(usual.limits.memory),
            },
            rights: Rights {
                license: reader.optional(&file.license, license)?,
                owner: file.rights_owner,
            },
            statements: file
                .statements
                .iter()
                .map(|(language, path)| reader.statement(language, path))
                .collect::<Result<_>>()?,
            solutions: file
                .solutions
                .iter()
                .map(|solution| reader.solution(solution, &subtasks))
                .collect::<Result<_>>()?,
            subtasks,
            samples: file
                .samples
                .as_ref()
                .map(|paths| reader.own_tests(paths))
                .transpose()?,
            folder: Some(reader.folder()),
            warnings: reader.warnings.take(),
        })
    }
}

impl Reader<'_> {
    fn place(&self, span: Range<usize>) -> String {
        format!(
            "{}, line {}",
            visible_path(self.path),
            self.text
                .bytes()
                .take(span.start)
                .filter(|&byte| byte == b'\n')
                .count()
                + 1
        )
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            anyhow!(
                "{}: {}",
                self.place(error.span().unwrap_or_default()),
                error.message().trim_end()
            )
        })
    }

    /// What `read` makes of a value. An error gets the value's line.
    fn value<V, T>(&self, value: &Spanned<V>, read: impl FnOnce(&V) -> Result<T>) -> Result<T> {
        read(value.get_ref()).with_context(|| self.place(value.span()))
    }

    fn optional<V, T>(
        &self,
        value: &Option<Spanned<V>>,
        read: impl FnOnce(&V) -> Result<T>,
    ) -> Result<Option<T>> {
        value
            .as_ref()
            .map(|value| self.value(value, read))
            .transpose()
    }

    fn number(&self, value: &Number, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let out_of_range = || format!("{key} must be from {} to {}", range.start(), range.end());
        self.optional(value, |number| {
            Some(*number)
                .filter(|number| range.contains(number))
                .with_context(out_of_range)
        })
    }

    fn folder(&self) -> PathBuf {
        self.path
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."))
            .into()
    }

    /// A task may be someone else's, and what it names goes into the package. So the user is told if that lies elsewhere.
    fn path(&self, path: &Spanned<String>, is_there: fn(&Path) -> bool) -> Result<PathBuf> {
        let full = self.path.with_file_name(path.get_ref());
        let place = self.place(path.span());
        ensure!(
            is_there(&full),
            "{place}: there is no file {}",
            visible_path(&full)
        );
        let folder = fs::canonicalize(self.folder())?;
        let mut real = WalkDir::new(&full)
            .into_iter()
            .flatten()
            .filter_map(|entry| fs::canonicalize(entry.path()).ok());
        if let Some(outside) =
            real.find(|real| Path::new(path.get_ref()).is_relative() && !real.starts_with(&folder))
        {
            let shown = visible_path(path.get_ref().as_ref());
            let outside = visible_path(&outside);
            self.warnings.borrow_mut().push(format!(
                "Warning: {place}: {shown} leads outside the task's folder, to {outside}."
            ));
        }
        Ok(full)
    }

    fn file(&self, path: &Spanned<String>) -> Result<PathBuf> {
        self.path(path, Path::is_file)
    }

    fn own_tests(&self, paths: &Texts) -> Result<Vec<OwnTest>> {
        let mut tests: Vec<OwnTest> = Vec::new();
        for path in paths {
            let full = self.path(path, |path| path.is_file() || path.is_dir())?;
            let place = self.place(path.span());
            for test in own_tests::read(&full, &visible_path(path.get_ref().as_ref()), &place)
                .with_context(|| place.clone())?
            {
                match tests.iter().find(|earlier| earlier.puzzle == test.puzzle) {
                    Some(twin) => self.warnings.borrow_mut().push(format!(
                        "Warning: {place}: {} repeats {}, and is left out.",
                        test.name, twin.name
                    )),
                    None => tests.push(test),
                }
            }
        }
        Ok(tests)
    }

    fn includes(
        &self,
        names: &Option<Texts>,
        earlier: &[Subtask],
        bounds: Bounds,
    ) -> Result<Vec<usize>> {
        let Some(names) = names else {
            return Ok((0..earlier.len())
                .filter(|&at| bounds.contains(earlier[at].bounds))
                .collect());
        };
        let mut all = BTreeSet::new();
        for name in names {
            let at = self.value(name, |name| {
                let at = earlier.iter().position(|subtask| subtask.name == *name);
                let at = at.with_context(|| format!("no earlier subtask is called {name}"))?;
                ensure!(
                    bounds.contains(earlier[at].bounds),
                    "{name} allows puzzles that this subtask does not"
                );
                Ok(at)
            })?;
            all.extend(earlier[at].includes.iter().copied().chain([at]));
        }
        Ok(all.into_iter().collect())
    }

    fn statement(
        &self,
        language: &Spanned<String>,
        path: &Spanned<String>,
    ) -> Result<(String, PathBuf)> {
        self.value(language, |code| {
            ensure!(
                (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase()),
                "a language is a code such as en or ko"
            );
            ensure!(
                [".md", ".pdf"]
                    .iter()
                    .any(|end| path.get_ref().to_lowercase().ends_with(end)),
                "a statement is a .md or a .pdf file"
            );
            Ok(())
        })?;
        Ok((language.get_ref().clone(), self.file(path)?))
    }

    fn subtask(
        &self,
        spanned: &Spanned<SubtaskFile>,
        earlier: &[Subtask],
        widest: Profile,
        count: usize,
    ) -> Result<Subtask> {
        let file = spanned.get_ref();
        let place = self.place(spanned.span());
        let name = self
            .optional(&file.name, |name| short_name(name))?
            .unwrap_or(format!("subtask{}", earlier.len() + 1));
        ensure!(
            earlier.iter().all(|other| other.name != name),
            "{place}: two subtasks are called {name}"
        );
        let narrower = |name: &String| {
            Some(profile(name)?)
                .filter(|&own| own <= widest)
                .with_context(|| format!("{name} is wider than the task's profile, {widest}"))
        };
        let bounds = Bounds {
            profile: self.optional(&file.profile, narrower)?.unwrap_or(widest),
            max_side: self
                .number(&file.max_side, "max_side", 1..=MAX_SIDE as u64)?
                .map_or(JUDGE_SIDE, |side| side as usize),
            crossings: file.crossings.unwrap_or(true),
        };
        Generator::new(bounds.options(0)).with_context(|| place.clone())?;
        let even_share = (100 + earlier.len()) / count;
        Ok(Subtask {
            name,
            points: self
                .number(&file.points, "points", 0..=MOST_POINTS)?
                .unwrap_or(even_share as u64) as u32,
            tests: self
                .number(&file.tests, "tests", 1..=MOST_TESTS)?
                .unwrap_or(DEFAULT_TESTS) as usize,
            min_side: self
                .number(&file.min_side, "min_side", 1..=bounds.max_side as u64)?
                .unwrap_or(1) as usize,
            includes: self.includes(&file.includes, earlier, bounds)?,
            own_tests: self.own_tests(&file.own_tests)?,
            bounds,
            place,
        })
    }

    fn solution(&self, file: &SolutionFile, subtasks: &[Subtask]) -> Result<Solution> {
        let named = |name: &String| {
            name.parse()
                .ok()
                .context("expect is accepted, wrong or slow")
        };
        let expect = self
            .optional(&file.expect, named)?
            .unwrap_or(Expect::Accepted);
        let known = |name: &String| {
            subtasks
                .iter()
                .any(|subtask| subtask.name == *name)
                .then(|| name.clone())
                .with_context(|| format!("no subtask is called {name}"))
        };
        let passes = file.passes.as_ref().map(|names| {
            let passes = names
                .get_ref()
                .iter()
                .map(|name| self.value(name, known))
                .collect::<Result<Vec<_>>>()?;
            let fails_some = subtasks.is_empty()
                || subtasks
                    .iter()
                    .any(|subtask| !passes.contains(&subtask.name));
            ensure!(
                expect != Expect::Accepted && fails_some,
                "{}: passes is for a wrong or slow solution, which must fail a subtask",
                self.place(names.span())
            );
            Ok(passes)
        });
        Ok(Solution {
            path: self.file(&file.path)?,
            expect,
            passes: passes.transpose()?,
        })
    }
}

fn profile(name: &str) -> Result<Profile> {
    Profile::ALL
        .iter()
        .copied()
        .find(|profile| profile.name().eq_ignore_ascii_case(name))
        .context("the profile is strict, statement or loose")
}

/// Judges put names in paths, and the strictest take only these characters.
fn short_name(name: &str) -> Result<String> {
    let is_plain = name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_".contains(&byte));
    ensure!(
        is_plain && name.len() <= 40 && name.starts_with(char::is_alphanumeric),
        "a name is up to 40 lower-case letters, digits, - and _"
    );
    Ok(name.into())
}
