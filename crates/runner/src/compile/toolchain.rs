//! Compilers and interpreters: which to use, and finding them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use pipefuzz_common::{files, units};

use super::{access, inputs, shims};
use crate::exec::{self, Access, Attempt, End, Launch, Limits, Request, Run};

pub(super) const TOOL_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 2 << 30,
};

/// The exit codes by which a wrapper script passes on SIGKILL and SIGTERM.
const KILLED_IN_A_SHELL: [i32; 2] = [137, 143];

/// A flag that says which tool to use, or how.
pub struct ToolOption {
    pub flag: &'static str,
    pub help: &'static str,
    pub default: Option<&'static str>,
}

/// A compiler or an interpreter that a language needs.
pub struct ToolSpec {
    pub command: ToolOption,
    pub extra_flags: Option<ToolOption>,
    /// How to install it.
    pub(super) remedy: &'static str,
    /// The arguments that make it print its version. It may print its own path first, to be started by that.
    /// With none, the size and the time of its file stand for the version.
    pub(super) version: &'static [&'static str],
    pub(super) home: Home,
}

/// How to learn where a tool is installed.
pub(super) enum Home {
    /// Its path tells.
    ByPath,
    /// It prints folders with its version, each on a line.
    InVersion,
    /// These arguments make it print its folder.
    Printed(&'static [&'static str]),
    /// Its path tells, unless that is a shim. These arguments then make it print its folder or its file, after this label.
    BehindShim(&'static [&'static str], &'static str),
}

/// The user's choices of tools, and the tools found so far.
#[derive(Default)]
pub struct Toolchains {
    /// The value of each flag that differs from its default.
    chosen: Vec<(&'static str, String)>,
    found: Mutex<HashMap<(&'static str, String), Arc<Tool>>>,
    /// The empty programs that have run in the sandbox with these tools.
    working_in_sandbox: Mutex<Vec<String>>,
}

pub(super) struct Tool {
    /// The executable's full path, and the arguments that the user gave with it.
    pub(super) words: Vec<OsString>,
    /// The user's flags that go after ours.
    pub(super) flags: Vec<String>,
    /// Changes when the tool, its version or its flags do.
    pub(super) identity: String,
    /// What it reads of its own installation.
    pub(super) files: Vec<PathBuf>,
}

impl Toolchains {
    pub fn choose(&mut self, option: &ToolOption, value: &str) {
        if value != option.default.unwrap_or_default() {
            self.chosen.push((option.flag, value.into()));
        }
    }

    /// The choices that differ from the defaults, as words for a command line.
    pub fn changed(&self) -> Vec<String> {
        self.chosen
            .iter()
            .map(|(flag, value)| format!("--{flag}={value}"))
            .collect()
    }

    pub(super) fn is_chosen(&self, spec: &ToolSpec) -> bool {
        self.chosen
            .iter()
            .any(|(flag, _)| *flag == spec.command.flag)
    }

    pub(super) fn find(&self, spec: &ToolSpec) -> Result<Arc<Tool>> {
        self.find_named(spec, self.value(&spec.command))
    }

    /// The tool that a command line names, in the role of `spec`.
    pub(super) fn find_named(&self, spec: &ToolSpec, line: &str) -> Result<Arc<Tool>> {
        let key = (spec.command.flag, line.to_owned());
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tool) = found.get(&key) {
            return Ok(Arc::clone(tool));
        }
        let tool = Arc::new(self.locate(spec, line)?);
        found.insert(key, Arc::clone(&tool));
        Ok(tool)
    }

    pub(super) fn has_worked_in_sandbox(&self, program: &String) -> bool {
        self.working_in_sandbox
            .lock()
            .is_ok_and(|programs| programs.contains(program))
    }

    pub(super) fn note_working_in_sandbox(&self, program: String) {
        self.working_in_sandbox
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(program);
    }

    /// The installations of all the tools found so far.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        found
            .values()
            .flat_map(|tool| tool.files.iter().cloned())
            .collect()
    }

    /// The words that the user gave to the tools found so far.
    pub(super) fn users_words(&self) -> Vec<String> {
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let mut words = Vec::new();
        for tool in found.values() {
            words.extend(
                tool.words[1..]
                    .iter()
                    .map(|word| word.to_string_lossy().into_owned()),
            );
            words.extend(tool.flags.iter().cloned());
        }
        words
    }

    /// The arguments and flags that the user gave for one tool, which need not be installed.
    pub(super) fn configured_words(&self, spec: &ToolSpec) -> Vec<String> {
        let mut given: Vec<String> = words(self.value(&spec.command))
            .unwrap_or_default()
            .into_iter()
            .skip(1)
            .collect();
        if let Some(flags) = &spec.extra_flags {
            given.extend(words(self.value(flags)).unwrap_or_default());
        }
        given
    }

    fn value(&self, option: &ToolOption) -> &str {
        let chosen = self.chosen.iter().find(|(flag, _)| *flag == option.flag);
        chosen.map_or(option.default.unwrap_or_default(), |(_, value)| value)
    }

    fn locate(&self, spec: &ToolSpec, line: &str) -> Result<Tool> {
        let option = format!("--{}", spec.command.flag);
        let remedy = spec.remedy;
        let mut words: Vec<OsString> = words(line)?.into_iter().map(OsString::from).collect();
        let name = words
            .first()
            .with_context(|| format!("{option} is empty"))?
            .display()
            .to_string();
        let missing = |_| {
            anyhow!(
                "{name} was not found; install it (with {remedy}, say), or name another with {option}"
            )
        };
        words[0] = path::absolute(which::which(&name).map_err(missing)?)?.into();
        let flags = self::words(
            spec.extra_flags
                .as_ref()
                .map_or("", |flags| self.value(flags)),
        )?;
        let mut tool = Tool {
            words,
            flags,
            identity: String::new(),
            files: Vec::new(),
        };
        let ask = |tool: &Tool, arguments: &[&str]| {
            let ToolRun {
                succeeded, message, ..
            } = run(tool.command().args(arguments), None)?;
            ensure!(
                succeeded,
                "{name} does not work; name another with {option}\n{}",
                message.trim_end()
            );
            Ok(message)
        };
        // A shim needs the user's settings to choose among installations, and starts several times slower than they do.
        let found = PathBuf::from(&tool.words[0]);
        if shims::is_shim(&found) {
            let mut real = shims::ask_manager(&found);
            if let (None, Home::BehindShim(arguments, label)) = (&real, &spec.home) {
                real = shims::printed_place(&ask(&tool, arguments)?, label, &found);
            }
            tool.words[0] = real.unwrap_or(found).into();
        }
        let stamp = |file: std::fs::Metadata| format!("{} {:?}", file.len(), file.modified().ok());
        let version = if spec.version.is_empty() {
            stamp(std::fs::metadata(&tool.words[0])?)
        } else {
            ask(&tool, spec.version)?
        };
        if let Some(real) = version.lines().next()
            && (tool.words.len() == 1 || shims::is_shim(Path::new(&tool.words[0])))
            && Path::new(real).is_file()
        {
            tool.words[0] = real.into();
        }
        match spec.home {
            Home::InVersion => {
                for folder in version.lines().map(Path::new) {
                    if folder.is_absolute() && folder.is_dir() {
                        tool.files.extend(access::home(folder));
                    }
                }
            }
            Home::Printed(arguments) => {
                let home = PathBuf::from(ask(&tool, arguments)?.lines().last().unwrap_or_default());
                let found = Path::new(&tool.words[0]);
                let real = home.join("bin").join(found.file_name().unwrap_or_default());
                // Rustup's proxy takes the toolchain as its first argument, and the real compiler does not.
                let names_toolchain = tool
                    .words
                    .get(1)
                    .is_some_and(|word| word.to_string_lossy().starts_with('+'));
                if real.is_file() && (tool.words.len() == 1 || shims::is_shim(found)) {
                    tool.words[0] = real.into();
                    if names_toolchain {
                        tool.words.remove(1);
                    }
                }
                tool.files.extend(access::home(&home));
            }
            Home::ByPath | Home::BehindShim(..) => {}
        }
        tool.files
            .extend(access::installation(Path::new(&tool.words[0])));
        for started in shims::started_by(Path::new(&tool.words[0])) {
            tool.files.extend(access::installation(&started));
        }
        let named = inputs::identity_of_named(&self.configured_words(spec));
        let script = files::digest([shims::script_text(Path::new(&tool.words[0]))]);
        tool.identity = format!(
            "{:?} {:?} {named} {script} {version}",
            tool.words, tool.flags
        );
        Ok(tool)
    }
}

impl Tool {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// Our arguments go before the user's, so that theirs win.
    pub(super) fn invocation(&self, options: &[String], operands: &[OsString]) -> Vec<OsString> {
        let (executable, users) = self.words.split_at(1);
        executable
            .iter()
            .cloned()
            .chain(options.iter().map(OsString::from))
            .chain(users.iter().chain(operands).cloned())
            .collect()
    }
}

pub fn words(line: &str) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path, and escapes nothing.
    shell_words::split(&if cfg!(windows) {
        line.replace('\\', "/")
    } else {
        line.into()
    })
    .with_context(|| format!("cannot split `{line}` into words"))
}

pub(super) struct ToolRun {
    pub(super) succeeded: bool,
    pub(super) met_a_limit: bool,
    /// All that it printed, on both streams.
    pub(super) message: String,
}

pub(super) fn run_once(launch: &Launch) -> Result<Run> {
    match exec::start(launch)?.run(&Request::spawn(""), &AtomicBool::new(false))? {
        Attempt::Ran(mut runs) => Ok(runs.swap_remove(0)),
        Attempt::NotStarted(reason) | Attempt::NoHost(reason) => {
            bail!("cannot start {}: {reason}", launch.plain[0].display())
        }
    }
}

/// Runs a tool under a supervisor, as a program is run, so that it has limits and ends when we do.
pub(super) fn run(command: &Command, sandbox: Option<Access>) -> Result<ToolRun> {
    log::debug!("running {command:?}");
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .map(OsString::from)
        .collect();
    let env = command
        .get_envs()
        .filter_map(|(name, value)| Some((name.to_str()?.into(), value?.to_str()?.into())))
        .collect();
    let tool_folder = Some(command.get_current_dir().unwrap_or(Path::new(".")).into());
    let launch = Launch {
        env,
        tool_folder,
        sandbox,
        keeps_home: true,
        ..Launch::cold(words, TOOL_LIMITS)
    };
    let name = command.get_program().display();
    let run = run_once(&launch)?;
    let limit = match run.end {
        End::Signal(signal) => bail!("{name} was killed by {}", exec::signal_name(signal)),
        End::Exit(code)
            if code != 0 && (KILLED_IN_A_SHELL.contains(&code) || lost_a_stage(&run.stderr)) =>
        {
            bail!("a part of {name} was killed")
        }
        End::Exit(code) => {
            return Ok(ToolRun {
                succeeded: code == 0,
                met_a_limit: false,
                message: run.stderr,
            });
        }
        End::CpuTime | End::Idle => units::duration(TOOL_LIMITS.time),
        End::Memory => format!("{} of memory", units::bytes(TOOL_LIMITS.memory)),
        End::Output => "the room for its output".into(),
    };
    Ok(ToolRun {
        succeeded: false,
        met_a_limit: true,
        message: format!(
            "{name} was stopped, as it needed more than {limit}.\n{}",
            run.stderr
        ),
    })
}

/// GCC and Clang run each stage as a process, and say this when one is killed. Their messages about a source start with
/// its path and its line, and quote it indented, so a source cannot pass for the driver.
fn lost_a_stage(message: &str) -> bool {
    let phrases = [
        "signal terminated program",
        "terminated with signal",
        "unable to execute command: Killed",
    ];
    let is_from_driver = |line: &&str| {
        line.split_once(": ")
            .is_some_and(|(name, _)| !name.contains([' ', ':']))
    };
    message
        .lines()
        .filter(is_from_driver)
        .any(|line| phrases.iter().any(|phrase| line.contains(phrase)))
}
