//! A result as `check --out` saves it. These types are the format, and the results may change without them.

use std::collections::BTreeMap;

use anyhow::Result;
use pipefuzz_common::outcome::{Evidence, Verdict};
use pipefuzz_runner::program::Warning;
use serde::{Deserialize, Serialize};

use super::Judged;
use crate::campaign::Failure;
use crate::check::{
    Cause, CheckResult, Conclusion, Covered, FailedPuzzles, Finding, OnStrict, Reruns,
};
use crate::files::parse_puzzle;
use crate::puzzles::Bounds;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedResult {
    pub(super) key: String,
    /// Where it is missing, the folder's index has the settings.
    pub(super) conditions: Option<Conditions>,
    /// The digest of the headers and libraries that the program was built from, if there were any.
    pub(super) other_inputs: Option<String>,
    solver: String,
    compile_error: Option<String>,
    finding: Option<SavedFinding>,
    #[serde(with = "SavedCovered")]
    covered: Covered,
    hints: Vec<String>,
    warnings: Vec<SavedWarning>,
    fallback_note: Option<String>,
    build_command: Option<String>,
    corpus: Vec<(String, Verdict)>,
    subtasks: Vec<Verdict>,
}

/// What a result was got under.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Conditions {
    /// By flag. A resume may change none of these.
    pub(crate) settings: BTreeMap<String, String>,
    pub(crate) is_cold: bool,
    pub(crate) confines_submissions: bool,
    pub(crate) confines_everything: bool,
}

impl Conditions {
    /// Whether a result that was got under these is as good as one under `wanted`.
    pub(super) fn meet(&self, wanted: &Conditions) -> bool {
        self.settings == wanted.settings
            && (self.is_cold || !wanted.is_cold)
            && (self.confines_submissions || !wanted.confines_submissions)
            && (self.confines_everything || !wanted.confines_everything)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Covered")]
struct SavedCovered {
    enumerated: u64,
    required: u64,
    random: u64,
    is_thorough: bool,
    all_up_to_cells: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reruns")]
struct SavedReruns {
    count: u64,
    passes: u64,
    other_results: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Evidence")]
struct SavedEvidence {
    got: String,
    last_tokens: String,
    ending: String,
    stderr: String,
}

#[derive(Serialize, Deserialize)]
struct SavedWarning {
    kind: String,
    message: String,
    line: Option<usize>,
    file: Option<String>,
    input: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedFailure {
    puzzle: String,
    verdict: Verdict,
    #[serde(with = "SavedEvidence")]
    evidence: Evidence,
}

#[derive(Serialize, Deserialize)]
struct SavedFinding {
    failure: SavedFailure,
    is_proved: bool,
    #[serde(with = "SavedReruns")]
    reruns: Reruns,
    on_strict: SavedOnStrict,
    causes: Vec<SavedCause>,
    fails_when: Option<String>,
    #[serde(default, with = "SavedFailedPuzzles")]
    failed_puzzles: FailedPuzzles,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FailedPuzzles")]
struct SavedFailedPuzzles {
    list: String,
    positions: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedOnStrict {
    Same,
    Fails(SavedFailure),
    Passes(#[serde(with = "SavedCovered")] Covered),
}

#[derive(Serialize, Deserialize)]
struct SavedCause {
    symptom: String,
    when: Vec<String>,
    when_words: String,
    share: (u64, u64),
    is_only: bool,
    exception: Option<String>,
    line: Option<usize>,
    file: Option<String>,
    mistake: Option<String>,
    suspicion: Option<String>,
    example: SavedFailure,
    nearest_pass: Option<String>,
}

fn name(value: impl Into<&'static str>) -> String {
    value.into().into()
}

impl SavedResult {
    /// `None` if the program was not run.
    pub(super) fn of(key: &str, (result, subtasks): &Judged) -> Option<SavedResult> {
        result.verdict()?;
        let warning = |Warning {
                           kind,
                           message,
                           line,
                           file,
                           input,
                       }| SavedWarning {
            kind: name(kind),
            message,
            line,
            file,
            input,
        };
        Some(SavedResult {
            key: key.into(),
            conditions: None,
            other_inputs: None,
            solver: result.name.clone(),
            compile_error: if let Conclusion::DoesNotCompile(text) = &result.conclusion {
                Some(text.clone())
            } else {
                None
            },
            finding: result.finding().cloned().map(SavedFinding::of),
            covered: result.covered,
            hints: result.hints.clone(),
            warnings: result.warnings.iter().cloned().map(warning).collect(),
            fallback_note: result.fallback_note.clone(),
            build_command: result.build_command.clone(),
            corpus: result.corpus.clone(),
            subtasks: subtasks.clone(),
        })
    }

    pub(super) fn load(self, bounds: Bounds) -> Result<Judged> {
        let SavedResult {
            solver: name,
            covered,
            hints,
            fallback_note,
            build_command,
            corpus,
            ..
        } = self;
        let warning = |SavedWarning {
                           kind,
                           message,
                           line,
                           file,
                           input,
                       }| {
            Ok(Warning {
                kind: kind.parse()?,
                message,
                line,
                file,
                input,
            })
        };
        let warnings = self
            .warnings
            .into_iter()
            .map(warning)
            .collect::<Result<_>>()?;
        let conclusion = match (self.compile_error, self.finding) {
            (Some(message), _) => Conclusion::DoesNotCompile(message),
            (_, Some(finding)) => Conclusion::Fails(finding.load()?.into()),
            _ => Conclusion::Passes,
        };
        let result = CheckResult {
            name,
            bounds,
            conclusion,
            covered,
            hints,
            warnings,
            fallback_note,
            build_command,
            overrun: None,
            corpus,
        };
        Ok((result, self.subtasks))
    }
}

impl SavedFailure {
    fn of(
        Failure {
            puzzle,
            verdict,
            evidence,
        }: Failure,
    ) -> SavedFailure {
        SavedFailure {
            puzzle: puzzle.grid().to_string(),
            verdict,
            evidence,
        }
    }

    fn load(self) -> Result<Failure> {
        let SavedFailure {
            puzzle,
            verdict,
            evidence,
        } = self;
        Ok(Failure {
            puzzle: parse_puzzle(puzzle.as_bytes(), "its counterexample")?,
            verdict,
            evidence,
        })
    }
}

impl SavedFinding {
    fn of(
        Finding {
            failure,
            is_proved,
            reruns,
            on_strict,
            causes,
            fails_when,
            failed_puzzles,
        }: Finding,
    ) -> SavedFinding {
        let on_strict = match on_strict {
            OnStrict::Same => SavedOnStrict::Same,
            OnStrict::Fails(failure) => SavedOnStrict::Fails(SavedFailure::of(*failure)),
            OnStrict::Passes(covered) => SavedOnStrict::Passes(covered),
        };
        let causes = causes.into_iter().map(SavedCause::of).collect();
        SavedFinding {
            failure: SavedFailure::of(failure),
            is_proved,
            reruns,
            on_strict,
            causes,
            fails_when,
            failed_puzzles,
        }
    }

    fn load(self) -> Result<Finding> {
        let SavedFinding {
            failure,
            is_proved,
            reruns,
            on_strict,
            causes,
            fails_when,
            failed_puzzles,
        } = self;
        let on_strict = match on_strict {
            SavedOnStrict::Same => OnStrict::Same,
            SavedOnStrict::Fails(failure) => OnStrict::Fails(failure.load()?.into()),
            SavedOnStrict::Passes(covered) => OnStrict::Passes(covered),
        };
        let causes = causes
            .into_iter()
            .map(SavedCause::load)
            .collect::<Result<_>>()?;
        Ok(Finding {
            failure: failure.load()?,
            is_proved,
            reruns,
            on_strict,
            causes,
            fails_when,
            failed_puzzles,
        })
    }
}

impl SavedCause {
    fn of(cause: Cause) -> SavedCause {
        let Cause {
            when,
            when_words,
            share,
            is_only,
            exception,
            line,
            file,
            suspicion,
            ..
        } = cause;
        SavedCause {
            symptom: name(cause.symptom),
            mistake: cause.mistake.map(name),
            example: SavedFailure::of(cause.example),
            nearest_pass: cause.nearest_pass.map(|puzzle| puzzle.grid().to_string()),
            when,
            when_words,
            share,
            is_only,
            exception,
            line,
            file,
            suspicion,
        }
    }

    fn load(self) -> Result<Cause> {
        let SavedCause {
            when,
            when_words,
            share,
            is_only,
            exception,
            line,
            file,
            suspicion,
            ..
        } = self;
        Ok(Cause {
            symptom: self.symptom.parse()?,
            mistake: self.mistake.map(|name| name.parse()).transpose()?,
            example: self.example.load()?,
            nearest_pass: self
                .nearest_pass
                .map(|text| parse_puzzle(text.as_bytes(), "a puzzle"))
                .transpose()?,
            group: None,
            when,
            when_words,
            share,
            is_only,
            exception,
            line,
            file,
            suspicion,
        })
    }
}
