//! Compiling the next programs of a class while the earlier ones are checked.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};
use pipefuzz_runner::compile::{BuildOptions, Language};

use super::submissions::ProgramSpec;
use crate::campaign::Contestant;

/// Each build that waits keeps its place in the cache, so only this many are made ahead for each further thread.
const AHEAD_PER_THREAD: usize = 8;

/// Calls `work` with a function that gives the programs one by one, in order.
pub(super) fn in_order<T>(
    specs: &[&ProgramSpec],
    options: &BuildOptions,
    work: impl FnOnce(&mut dyn FnMut() -> Result<Contestant>) -> T,
) -> Result<T> {
    let threads = rayon::current_num_threads();
    let has_idle_threads = specs.len() < threads;
    // A check needs every thread of the usual pool, and would wait for a compiler there.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;
    let mut unstarted = specs.iter();
    let mut started = VecDeque::new();
    Ok(pool.in_place_scope_fifo(|scope| {
        work(&mut || {
            while started.len() <= AHEAD_PER_THREAD * (threads - 1)
                && let Some(spec) = unstarted.next()
            {
                let (sender, receiver) = mpsc::channel();
                scope
                    .spawn_fifo(move |_| drop(sender.send(build(spec, options, has_idle_threads))));
                started.push_back(receiver);
            }
            started.pop_front().context("no program is left")?.recv()?
        })
    }))
}

/// It also leaves in the cache the build with sanitizers, which the check will ask for.
fn build(spec: &ProgramSpec, options: &BuildOptions, has_idle_threads: bool) -> Result<Contestant> {
    let has_sanitizers =
        Language::of(Path::new(&spec.name())).is_some_and(|language| language.has_sanitizers);
    if has_sanitizers && has_idle_threads && !options.sanitize {
        let sanitizing = BuildOptions {
            sanitize: true,
            ..options.clone()
        };
        return rayon::join(|| spec.build(options), || spec.build(&sanitizing)).0;
    }
    let contestant = spec.build(options)?;
    if let Some(program) = contestant.program() {
        program.sanitized()?;
    }
    Ok(contestant)
}
