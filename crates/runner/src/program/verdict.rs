//! From how a program ran to its verdict, or to the fault of the set-up that kept it from running.

use pipefuzz_common::outcome::{Evidence, Outcome, Verdict};
use pipefuzz_common::units;

use super::{Case, modules};
use crate::exec::{self, End, HardLimits, Launch, Run};

/// A runtime whose allocation is refused dies with little memory resident, and only its message shows why.
/// Each is the start of a line, and words that follow in it.
const OUT_OF_MEMORY: [(&str, &str); 10] = [
    ("fatal error: runtime: out of memory", ""),
    ("System.OutOfMemoryException", ""),
    ("MemoryError", ""),
    (
        "terminate called after throwing an instance of 'std::bad_alloc'",
        "",
    ),
    ("libc++abi", "std::bad_alloc"),
    ("Exception in thread", "\" java.lang.OutOfMemoryError"),
    ("java.lang.OutOfMemoryError", ""),
    ("FATAL ERROR:", "out of memory"),
    ("RangeError: Array buffer allocation failed", ""),
    ("memory allocation of", "failed"),
];

/// How runtimes say that something which a program needs is not installed or not where it was said to be.
const NOT_FOUND: [(&str, &str); 11] = [
    ("ModuleNotFoundError: No module named", ""),
    ("ImportError: No module named", ""),
    ("Error: Cannot find module", ""),
    ("Error [ERR_MODULE_NOT_FOUND]", ""),
    ("Error: Could not find or load main class", ""),
    ("Error: Unable to access jarfile", ""),
    ("", "java.lang.UnsupportedClassVersionError"),
    ("", ": can't open file '"),
    ("", ": error while loading shared libraries: "),
    ("/usr/bin/env: ", "No such file"),
    ("env: ", "No such file"),
];

/// The errors that the sandbox gives, as runtimes print them, in lower case.
const REFUSED: [&str; 8] = [
    "permission denied",
    "operation not permitted",
    "resource temporarily unavailable",
    "invalid cross-device link",
    "accessdeniedexception",
    "unauthorizedaccessexception",
    "eacces",
    "eperm",
];

/// The exit code by which Windows says that a library was not found.
const MISSING_LIBRARY: u32 = 0xC000_0135;

fn line_like<'a>(text: &'a str, patterns: &[(&str, &str)]) -> Option<&'a str> {
    text.lines().find(|line| {
        patterns
            .iter()
            .any(|(start, rest)| line.starts_with(start) && line.contains(rest))
    })
}

pub(super) fn outcome(run: &Run, launch: &Launch, case: &Case) -> Outcome {
    let limits = launch.limits;
    let over_memory = || {
        (
            Verdict::MemoryLimit,
            format!("needed more than {} of memory", units::bytes(limits.memory)),
        )
    };
    let over_time = || {
        (
            Verdict::TimeLimit,
            format!(
                "used more than {} of CPU time",
                units::duration(limits.time)
            ),
        )
    };
    let nanos = run.cpu.as_nanos() as u64;
    let (verdict, ending) = match run.end {
        End::Output => (
            Verdict::OutputLimit,
            "printed far more than an answer".into(),
        ),
        End::Memory => over_memory(),
        End::CpuTime => over_time(),
        End::Idle => (
            Verdict::TimeLimit,
            "was still asleep or waiting when its time ran out".into(),
        ),
        _ if run.memory > limits.memory => over_memory(),
        _ if run.cpu > limits.time => over_time(),
        End::Exit(0) if run.tokens == case.expected => return Outcome::passed(nanos),
        // A thread can die of this while the process ends well.
        _ if line_like(&run.stderr, &OUT_OF_MEMORY).is_some() => match launch.heap {
            Some(heap) => (
                Verdict::MemoryLimit,
                format!("needed more than its heap of {}", units::bytes(heap)),
            ),
            None => over_memory(),
        },
        End::Exit(0) => (Verdict::WrongAnswer, String::new()),
        End::Exit(code) if code < -255 => (Verdict::RuntimeError, exception(code as u32)),
        End::Exit(code) => (Verdict::RuntimeError, format!("exited with status {code}")),
        End::Signal(signal) => (
            Verdict::RuntimeError,
            format!("was killed by {}", exec::signal_name(signal)),
        ),
    };
    Outcome::failed(
        verdict,
        nanos,
        Evidence {
            got: run.tokens.clone(),
            last_tokens: run.last_tokens.clone(),
            ending,
            stderr: run.stderr.clone(),
        },
    )
}

/// Windows gives a crash as an exit code.
fn exception(code: u32) -> String {
    let names = [
        (0xC000_0005, " (a bad address)"),
        (0xC000_0094, " (a division by zero)"),
        (0xC000_00FD, " (a stack overflow)"),
    ];
    let name = names
        .iter()
        .find(|(known, _)| *known == code)
        .map_or("", |(_, name)| name);
    format!("crashed with exception {code:#X}{name}")
}

/// Why a run says nothing about the program, if it does not. It is not asked of a run that ended well.
pub(super) fn setup_fault(run: &Run, launch: &Launch, hard: HardLimits) -> Option<String> {
    let limits = launch.limits;
    if let Some(line) = line_like(&run.stderr, &NOT_FOUND) {
        if let Some(sentence) = modules::missing(line) {
            return Some(sentence);
        }
        let remedy = if line.contains("main class") {
            " It runs in a scratch folder, so name its classes, as in `java -cp . Main`."
        } else {
            ""
        };
        return Some(format!(
            "something that it needs was not found: {}.{remedy}",
            line.trim().trim_end_matches('.')
        ));
    }
    if run.end == End::Exit(MISSING_LIBRARY as i32) {
        return Some("a DLL that it needs was not found.".into());
    }
    // An overflow is a bad address, but Rust catches that and says so.
    let is_bad_address = matches!(run.end, End::Signal(signal) if ["SIGSEGV", "SIGBUS"].contains(&&*exec::signal_name(signal)));
    let may_be_overflow = !launch.has_own_stack
        && (is_bad_address || run.stderr.contains("has overflowed its stack"));
    if let Some(stack) = hard
        .stack
        .filter(|&stack| may_be_overflow && stack < limits.memory && run.memory >= stack * 9 / 10)
    {
        return Some(format!(
            "it ran out of the {} of stack that this system allows (see `ulimit -Hs`).",
            units::bytes(stack)
        ));
    }
    let space = hard.address_space?;
    if !run.speaks_of_a_refusal() || run.memory >= limits.memory / 2 {
        return None;
    }
    Some(format!(
        "it ran out of the {} of address space that this system allows (see `ulimit -Hv`).",
        units::bytes(space)
    ))
}

/// Says so if a run that failed met the system's limit on files, which is lower than ours.
pub(super) fn file_size_fault(run: &Run, hard: HardLimits) -> Option<String> {
    let most = hard
        .file_size
        .filter(|&most| most < exec::LARGEST_FILE && run.largest_file >= most)?;
    Some(format!(
        "it wrote the {} that this system allows in a file (see `ulimit -Hf`).",
        units::bytes(most)
    ))
}

/// Says so if a confined run that failed was refused something. It may then be right on a judge.
pub(super) fn sandbox_refusal(run: &Run) -> Option<String> {
    // A program that ends well has dealt with the refusal, unless only a thread or a child died of it.
    let has_died = run.end != End::Exit(0)
        || ["Exception in thread", "Traceback"]
            .iter()
            .any(|start| run.stderr.contains(start));
    let is_refusal = |line: &&str| {
        REFUSED
            .iter()
            .any(|words| line.to_lowercase().contains(words))
    };
    if !has_died {
        return None;
    }
    let sign = run.stderr.lines().rfind(is_refusal)?;
    Some(exec::stopped_by_the_sandbox(sign.trim()))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::exec::fake::printing;

    fn launch() -> Launch {
        Launch::cold(
            Vec::new(),
            exec::Limits {
                time: Duration::from_secs(1),
                memory: 128 << 20,
            },
        )
    }

    fn dying(stderr: &str) -> Run {
        Run {
            end: End::Exit(1),
            stderr: stderr.into(),
            ..printing("")
        }
    }

    #[test]
    fn only_the_runtime_can_say_that_memory_ran_out() {
        let case = Case {
            input: String::new(),
            expected: "yes".into(),
            work: 1,
        };
        let verdict = |stderr: &str| outcome(&dying(stderr), &launch(), &case).verdict;
        assert_eq!(verdict("Traceback\nMemoryError"), Verdict::MemoryLimit);
        assert_eq!(
            verdict("    raise MemoryError_\nValueError: not a MemoryError"),
            Verdict::RuntimeError
        );
    }

    #[test]
    fn a_hard_limit_is_blamed_only_where_there_is_one_and_the_run_met_it() {
        let blamed = |run: &Run, stack, address_space| {
            setup_fault(
                run,
                &launch(),
                HardLimits {
                    stack,
                    address_space,
                    file_size: None,
                },
            )
            .is_some()
        };
        let crash = |memory| Run {
            end: End::Signal(11),
            memory,
            ..printing("")
        };
        assert_eq!(
            [8 << 20, 1 << 20].map(|memory| blamed(&crash(memory), Some(8 << 20), None)),
            [true, false]
        );
        assert!(!blamed(&crash(8 << 20), None, Some(1 << 30)));
        assert_eq!(
            [None, Some(1 << 30)].map(|space| blamed(&dying("MemoryError"), None, space)),
            [false, true]
        );
        assert!(!blamed(
            &dying("Exception in thread \"main\" java.lang.NullPointerException"),
            None,
            Some(1 << 30)
        ));
    }
}
