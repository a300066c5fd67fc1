//! The executor for Windows. Each case runs in a job object, which counts its processes and ends them all together.

mod raw;

use std::env;
use std::os::windows::io::AsHandle;
use std::os::windows::process::CommandExt;
use std::process::Child;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use pipefuzz_common::interrupt::{self, Interrupted};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use self::raw::Job;
use super::meter::{Activity, Meter, Reading, TICK, Usage};
use super::scratch::Scratch;
use super::{Attempt, End, Executor, HardLimits, Launch, Request, Way};

/// Set for a program whose `COMSPEC` is pipefuzz.
const AS_SHELL: &str = "PIPEFUZZ_AS_SHELL";
/// Memory is judged by what is resident. This much committed memory beyond the limit is refused outright, so that
/// nothing can fill the machine between two samples.
const SPARE_COMMIT: u64 = 2 << 30;

/// The stack of a Windows program is set when it is linked, and most runtimes have at least this much.
pub fn hard_limits() -> HardLimits {
    HardLimits {
        stack: Some(1 << 20),
        ..HardLimits::default()
    }
}

/// Windows has no such limit to raise.
pub fn allow_many_open_files() {}

/// Pipefuzz stands in for a program's shell and does nothing. So `system("pause")` neither waits nor prints a prompt,
/// just as on a judge.
pub fn serve_if_helper() -> Option<Result<()>> {
    let is_shell_call = env::args_os()
        .nth(1)
        .is_some_and(|first| first.eq_ignore_ascii_case("/c"));
    (is_shell_call && env::var_os(AS_SHELL).is_some()).then_some(Ok(()))
}

/// Windows counts a thread's time too coarsely, so the clock stands in.
pub fn thread_time() -> std::time::Duration {
    static FIRST: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    FIRST.elapsed()
}

pub(super) fn start(launch: &Launch) -> Result<Box<dyn Executor>> {
    // A child is in this job from its first moment, so it ends with us even before it has joined its own.
    static OWN_JOB: LazyLock<Option<Job>> = LazyLock::new(|| {
        raw::hide_crash_dialogs();
        Job::new(None)
            .ok()
            .filter(|job| job.add_this_process().is_ok())
    });
    LazyLock::force(&OWN_JOB);
    Ok(Box::new(Jobs {
        scratch: Scratch::new(launch)?,
        launch: launch.clone(),
    }))
}

struct Jobs {
    launch: Launch,
    scratch: Scratch,
}

impl Executor for Jobs {
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt> {
        if request.way != Way::Spawned {
            return Ok(Attempt::NoHost("Windows has no warm running".into()));
        }
        self.scratch.reset(request.inputs[0])?;
        let mut command = self.scratch.command(
            &self.launch.plain,
            request.hash_seed(request.inputs[0], &self.launch),
        )?;
        let is_batch_file = |end: &str| {
            self.launch.plain[0]
                .to_string_lossy()
                .to_lowercase()
                .ends_with(end)
        };
        if self.launch.tool_folder.is_none() && ![".bat", ".cmd"].into_iter().any(is_batch_file) {
            command
                .env("COMSPEC", env::current_exe()?)
                .env(AS_SHELL, "1");
        }
        let job = Job::new(Some(self.launch.limits.memory + SPARE_COMMIT))
            .context("cannot create a job object")?;
        // In a group of its own, it does not hear Ctrl-C.
        let mut child = match command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()
        {
            Ok(child) => child,
            Err(error) => return Ok(Attempt::NotStarted(error.to_string())),
        };
        let breach = self.watch(&job, &child, cancel);
        job.end_processes();
        drop(child.kill());
        let end = End::Exit(child.wait()?.code().unwrap_or(-1));
        let usage = Usage {
            end,
            cpu: job.cpu()?,
            memory: raw::memory(child.as_handle()).peak,
        };
        self.scratch
            .collect(breach?, usage)
            .map(|run| Attempt::Ran(vec![run]))
    }
}

impl Jobs {
    /// Lets the child run until it ends or breaks a limit.
    fn watch(&self, job: &Job, child: &Child, cancel: &AtomicBool) -> Result<Option<End>> {
        job.add_and_resume(child.as_handle())
            .context("cannot put a program in a job object")?;
        let mut meter = Meter::new(self.launch.limits, false);
        let mut activity = Activity::default();
        while !raw::has_ended_within(child.as_handle(), TICK) {
            if interrupt::requested() || cancel.load(Ordering::Relaxed) {
                bail!(Interrupted);
            }
            let cpu = job.cpu()?;
            let memory = job
                .processes()
                .iter()
                .map(|process| raw::memory(process.as_handle()).now)
                .sum();
            let sample = Reading {
                cpu,
                memory,
                is_busy: activity.is_recent(cpu),
            };
            if let Some(end) = meter.tick(sample, self.scratch.is_flooded()?) {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }
}
