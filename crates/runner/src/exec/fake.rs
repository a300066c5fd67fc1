//! An executor that starts no process, for testing what lies above it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::{Attempt, End, Executor, Request, Run, StartExecutor, Way};

/// Gives the run of one input in one way, or `None` if there is no such host.
pub trait Respond: Fn(&str, Way) -> Option<Run> + Send + Sync + 'static {}

impl<T: Fn(&str, Way) -> Option<Run> + Send + Sync + 'static> Respond for T {}

struct Fake(Arc<dyn Respond>);

impl Executor for Fake {
    fn run(&mut self, request: &Request, _: &AtomicBool) -> Result<Attempt> {
        let runs: Option<Vec<Run>> = request
            .inputs
            .iter()
            .map(|input| self.0(input, request.way))
            .collect();
        Ok(runs.map_or_else(|| Attempt::NoHost("no room".into()), Attempt::Ran))
    }
}

/// Executors that all answer by `respond`.
pub fn executors(respond: impl Respond) -> StartExecutor {
    let respond = Arc::new(respond);
    Arc::new(move |_| Ok(Box::new(Fake(respond.clone()))))
}

/// A run that printed these tokens and ended well, at no cost.
pub fn printing(tokens: impl ToString) -> Run {
    Run {
        end: End::Exit(0),
        cpu: Duration::ZERO,
        memory: 0,
        tokens: tokens.to_string(),
        last_tokens: String::new(),
        is_one_line: true,
        lines: Vec::new(),
        stderr: String::new(),
        largest_file: 0,
        refusal: None,
    }
}
