//! From how a program ran to its verdict.

use pipefuzz_generator::Puzzle;

use crate::exec::{self, End, Limits, Run};
use crate::outcome::{Evidence, Outcome, Verdict};
use crate::units;

/// A runtime whose allocation is refused dies with little memory resident, and only its last message shows why.
const OUT_OF_MEMORY: [&str; 5] =
    ["std::bad_alloc", "MemoryError", "heap out of memory", "memory allocation of", "allocation failed"];

pub(super) fn outcome(run: &Run, limits: Limits, puzzle: &Puzzle) -> Outcome {
    let over_memory = || (Verdict::MemoryLimit, format!("needed more than {} of memory", units::bytes(limits.memory)));
    let over_time = || (Verdict::TimeLimit, format!("used more than {} of CPU time", units::duration(limits.time)));
    let nanos = run.cpu.as_nanos() as u64;
    let (verdict, ending) = match run.end {
        End::Output => (Verdict::OutputLimit, "printed far more than an answer".into()),
        End::Memory => over_memory(),
        End::CpuTime => over_time(),
        End::Idle => (Verdict::TimeLimit, "was still asleep or waiting when its time ran out".into()),
        _ if run.memory > limits.memory => over_memory(),
        _ if run.cpu > limits.time => over_time(),
        End::Exit(0) if run.tokens == puzzle.answer().to_string() => return Outcome::passed(nanos),
        End::Exit(0) => (Verdict::WrongAnswer, String::new()),
        _ if OUT_OF_MEMORY.iter().any(|words| run.stderr.contains(words)) => over_memory(),
        End::Exit(code) => (Verdict::RuntimeError, format!("exited with status {code}")),
        End::Signal(signal) => (Verdict::RuntimeError, format!("was killed by {}", exec::signal_name(signal))),
    };
    Outcome::failed(verdict, nanos, Evidence { got: run.tokens.clone(), ending, stderr: run.stderr.clone() })
}
