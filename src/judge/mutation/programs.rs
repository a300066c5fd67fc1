//! Building the mutants of a source, with as few compilations as will do.

use std::time::Duration;

use anyhow::Result;
use pipefuzz_runner::compile::{BuildOptions, Language, Source};
use pipefuzz_runner::program::Program;
use rayon::prelude::*;

use super::changes::{Change, Site};
use super::schema::{Schema, VARIABLE};
use super::syntax::Grammar;

/// A compiler may hide some errors behind others, so a schema gets this many tries.
const SCHEMA_TRIES: usize = 5;

pub(super) struct Builder<'a> {
    pub(super) source: &'a Source,
    pub(super) language: &'static Language,
    pub(super) grammar: Grammar,
    pub(super) options: &'a BuildOptions,
    pub(super) time_limit: Duration,
}

impl Builder<'_> {
    /// A program for each change, or `None` if it does not compile.
    pub(super) fn build(&self, changes: &[Change]) -> Result<Vec<Option<Program>>> {
        // Python has nothing to compile, so each of its mutants stands alone.
        let can_share = |number: &usize| {
            self.grammar != Grammar::Python && changes[*number].site != Site::Alone
        };
        let mut shared: Vec<usize> = (0..changes.len()).filter(can_share).collect();
        let mut rejected: Vec<usize> = Vec::new();
        let mut together = None;
        for _ in 0..SCHEMA_TRIES {
            if shared.is_empty() {
                break;
            }
            let schema = Schema::new(&self.source.text, self.grammar, changes, &shared);
            let program = self.program(schema.text.clone())?;
            let Some(message) = program.whole_compile_error() else {
                together = Some(program);
                break;
            };
            log::debug!("the mutants do not compile together: {message}");
            let blamed = schema.blamed(message, &self.source.name);
            rejected.extend(blamed.iter().filter(|&&number| changes[number].swaps_names));
            // An error that shows far from its cause comes from a lost statement, such as the only `break`.
            shared.retain(|number| {
                if blamed.is_empty() {
                    changes[*number].site != Site::Statement
                } else {
                    !blamed.contains(number)
                }
            });
        }
        let build = |(number, change): (usize, &Change)| {
            let name = format!("{}:{}", self.source.name, change.line);
            match &together {
                Some(together) if shared.contains(&number) => {
                    together.variant(name, &[(VARIABLE, number.to_string())], self.time_limit)
                }
                _ if rejected.contains(&number) => Ok(None),
                _ => self.program(change.applied_to(&self.source.text))?.variant(
                    name,
                    &[],
                    self.time_limit,
                ),
            }
        };
        changes.par_iter().enumerate().map(build).collect()
    }

    fn program(&self, text: String) -> Result<Program> {
        Program::from_source(
            &Source {
                text,
                ..self.source.clone()
            },
            self.language,
            self.options,
        )
    }
}
