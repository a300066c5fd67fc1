//! An executor that starts no process, for testing what lies above it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::{Attempt, End, Executor, Request, Run, StartExecutor};

struct Fake(Arc<dyn Fn(&Request) -> Attempt + Send + Sync>);

impl Executor for Fake {
    fn run(&mut self, request: &Request, _: &AtomicBool) -> Result<Attempt> {
        Ok(self.0(request))
    }
}

/// Executors that all answer by `respond`.
pub fn executors(respond: impl Fn(&Request) -> Attempt + Send + Sync + 'static) -> StartExecutor {
    let respond = Arc::new(respond);
    Box::new(move |_| Ok(Box::new(Fake(respond.clone()))))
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
        stderr: String::new(),
    }
}
