//! The options that decide a run's results. Two runs are the same campaign if these and the seed agree.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use pipefuzz_common::shell::command_line;
use pipefuzz_runner::compile::{self, Language};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::campaign::Numbering;

/// Each field is saved under the name of its flag.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Settings {
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<String>,
    pub(crate) start: u64,
    pub(crate) rows: String,
    pub(crate) cols: String,
    pub(crate) profile: String,
    pub(crate) shape: Option<String>,
    pub(crate) exhaustive: bool,
    pub(crate) corpus: Option<InputId>,
    pub(crate) shard: Shard,
    pub(crate) max_failures: u64,
    pub(crate) per_case: bool,
    #[serde(default)]
    pub(crate) keep_going: bool,
    #[serde(default)]
    pub(crate) all_puzzles: bool,
    #[serde(default)]
    pub(crate) fail_fast: bool,
    pub(crate) steps: Option<String>,
    pub(crate) crossings: Option<String>,
    pub(crate) answer: Option<String>,
    /// The puzzles that are run first, each on one line. They take the first numbers, and the other cases move up.
    #[serde(default)]
    pub(crate) regressions: Vec<String>,
    /// The flags about running programs that differ from their defaults.
    pub(crate) program_flags: Vec<String>,
    pub(crate) solvers: Vec<InputId>,
}

/// A solver or a corpus.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct InputId {
    pub(crate) name: String,
    /// The words that name it on a command line.
    pub(crate) arguments: Vec<String>,
    /// A digest of its files. A built-in solver has none.
    pub(crate) fingerprint: Option<String>,
    /// A digest of the headers and libraries that a program was built from, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) other_inputs: Option<String>,
}

impl InputId {
    fn is_same_as(&self, other: &InputId) -> bool {
        let has_same_inputs = self
            .other_inputs
            .as_ref()
            .zip(other.other_inputs.as_ref())
            .is_none_or(|(a, b)| a == b);
        self.name == other.name
            && self.arguments == other.arguments
            && self.fingerprint == other.fingerprint
            && has_same_inputs
    }
}

impl Settings {
    pub(crate) fn numbering(&self) -> Numbering {
        Numbering {
            first: self.start.saturating_add(self.shard.index),
            stride: self.shard.count,
        }
    }

    /// The program flags, less those for a tool that no program here needs. A variable such as `CC` sets one by chance.
    fn flags_in_use(&self) -> Vec<String> {
        let programs = || {
            self.solvers
                .iter()
                .filter_map(|solver| solver.arguments.first())
                .map(Path::new)
        };
        self.program_flags
            .iter()
            .filter(|flag| compile::flag_applies_to(flag, programs()))
            .cloned()
            .collect()
    }

    /// Each way in which `other` differs from these, in words.
    pub(super) fn differences(&self, other: &Settings) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|settings| {
            // The sandbox changes no result: a program that it stops is not run at all.
            let mut program_flags = settings.flags_in_use();
            program_flags.retain(|flag| flag != "--no-sandbox");
            serde_json::to_value(Settings {
                program_flags,
                ..settings.clone()
            })
            .unwrap_or_default()
        });
        let mut differences = Vec::new();
        for (key, value) in ours
            .as_object()
            .into_iter()
            .flatten()
            .filter(|&(key, value)| theirs[key] != *value)
        {
            let change = format!("was {}, and is now {}", shown(value), shown(&theirs[key]));
            match key.as_str() {
                "solvers" => differences.extend(changed_inputs(&self.solvers, &other.solvers)),
                "corpus" => differences.extend(changed_inputs(
                    self.corpus.as_slice(),
                    other.corpus.as_slice(),
                )),
                "program-flags" => differences.push(format!("the way to run programs {change}")),
                _ => differences.push(format!("--{key} {change}")),
            }
        }
        differences
    }

    /// The command that runs one solver on one case of this campaign, unless that came from the regressions.
    pub(crate) fn case_command(&self, solver: usize, seed: u64, case: u64) -> Option<String> {
        let case = case
            .checked_sub(self.regressions.len() as u64)
            .filter(|&case| case >= self.start)?;
        let mut words = self.case_words(seed, case.to_string());
        if self.corpus.is_some() || self.exhaustive {
            words.extend(self.hash_seed_words(solver, seed));
        }
        Some(self.command(solver, words))
    }

    /// The command that prints a case, whose number is left as `CASE`. A corpus has its cases as files already.
    pub(crate) fn generate_command(&self, seed: u64) -> Option<String> {
        self.corpus
            .is_none()
            .then(|| command_line("generate", self.case_words(seed, "CASE".into())))
    }

    fn case_words(&self, seed: u64, case: String) -> Vec<String> {
        let mut source = match &self.corpus {
            Some(corpus) => corpus.arguments.clone(),
            None if self.exhaustive => vec!["--exhaustive".into()],
            None => vec!["--seed".into(), seed.to_string()],
        };
        let choices = [
            ("--rows", &self.rows),
            ("--cols", &self.cols),
            ("--profile", &self.profile),
        ];
        let choices = choices
            .into_iter()
            .chain(self.shape.as_ref().map(|shape| ("--shape", shape)));
        for (flag, value) in choices.filter(|(_, value)| {
            self.corpus.is_none() && !["1..25", "statement"].contains(&value.as_str())
        }) {
            source.extend([flag.into(), value.clone()]);
        }
        source.extend(["--start".into(), case, "--cases".into(), "1".into()]);
        source
    }

    /// The command that runs one solver on the puzzle in a file.
    pub(crate) fn file_command(&self, solver: usize, seed: u64, file: String) -> String {
        let mut words = vec!["--corpus".into(), file];
        words.extend(self.hash_seed_words(solver, seed));
        self.command(solver, words)
    }

    /// Python's hash seed follows the run's seed, even where no puzzle does.
    fn hash_seed_words(&self, solver: usize, seed: u64) -> Vec<String> {
        let name = Path::new(&self.solvers[solver].name);
        let is_python = Language::of(name).is_some_and(|language| language.extensions[0] == "py");
        if is_python && seed != 0 {
            vec!["--seed".into(), seed.to_string()]
        } else {
            Vec::new()
        }
    }

    /// The command that runs one solver on the cases that the words of `source` choose.
    fn command(&self, solver: usize, source: impl IntoIterator<Item = String>) -> String {
        let input = &self.solvers[solver];
        let flags = if input.fingerprint.is_some() {
            self.flags_in_use()
        } else {
            Vec::new()
        };
        command_line(
            "fuzz",
            input.arguments.iter().cloned().chain(flags).chain(source),
        )
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => "not given".into(),
        Value::Bool(true) => "given".into(),
        Value::String(text) => text.clone(),
        Value::Array(words) if words.is_empty() => "the default".into(),
        Value::Array(words) => format!(
            "`{}`",
            words.iter().map(shown).collect::<Vec<_>>().join(" ")
        ),
        other => other.to_string(),
    }
}

fn changed_inputs(before: &[InputId], after: &[InputId]) -> Vec<String> {
    let has = |list: &[InputId], name: &str| list.iter().any(|input| input.name == name);
    let gone = before
        .iter()
        .filter(|input| !after.iter().any(|other| other.is_same_as(input)));
    let gone = gone.map(|InputId { name, .. }| {
        format!(
            "{name} {}",
            if has(after, name) {
                "has changed"
            } else {
                "is missing"
            }
        )
    });
    gone.chain(
        after
            .iter()
            .filter(|input| !has(before, &input.name))
            .map(|input| format!("{} is new", input.name)),
    )
    .collect()
}

/// Part `index` of `count`: every `count`-th case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 0, count: 1 };
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        match text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()))
        {
            Some((index, count)) if index < count => Ok(Shard { index, count }),
            _ => Err("expected K/N with K from 0 to N-1, such as 0/4"),
        }
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}
