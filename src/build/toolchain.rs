//! Compilers and interpreters: which to use, and finding them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use crate::interrupt;

/// A flag that says which tool to use, or how. A variable of the same name in capitals sets it too.
pub(crate) struct ToolOption {
    pub(crate) flag: &'static str,
    pub(crate) help: &'static str,
    pub(crate) default: Option<&'static str>,
}

/// A compiler or an interpreter that a language needs.
pub(crate) struct ToolSpec {
    pub(crate) command: ToolOption,
    pub(crate) extra_flags: Option<ToolOption>,
    /// How to install it.
    pub(super) remedy: &'static str,
    /// The arguments that make it print its version. It may print its own path first, to be started by that.
    pub(super) version: &'static [&'static str],
}

/// The user's choices of tools, and the tools found so far.
#[derive(Default)]
pub(crate) struct Toolchains {
    /// The value of each flag that differs from its default.
    chosen: Vec<(&'static str, String)>,
    found: Mutex<HashMap<&'static str, Arc<Tool>>>,
}

pub(super) struct Tool {
    /// The executable's full path, and the arguments that the user gave with it.
    pub(super) words: Vec<OsString>,
    /// The user's flags that go after ours.
    pub(super) flags: Vec<String>,
    /// Changes when the tool, its version or its flags do.
    pub(super) identity: String,
}

impl Toolchains {
    pub(crate) fn choose(&mut self, option: &ToolOption, value: &str) {
        if value != option.default.unwrap_or_default() {
            self.chosen.push((option.flag, value.into()));
        }
    }

    /// The choices that differ from the defaults, as words for a command line.
    pub(crate) fn changed(&self) -> Vec<String> {
        self.chosen.iter().map(|(flag, value)| format!("--{flag}={value}")).collect()
    }

    pub(super) fn find(&self, spec: &ToolSpec) -> Result<Arc<Tool>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tool) = found.get(spec.command.flag) {
            return Ok(Arc::clone(tool));
        }
        let tool = Arc::new(self.locate(spec)?);
        found.insert(spec.command.flag, Arc::clone(&tool));
        Ok(tool)
    }

    fn value(&self, option: &ToolOption) -> &str {
        let chosen = self.chosen.iter().find(|(flag, _)| *flag == option.flag);
        chosen.map_or(option.default.unwrap_or_default(), |(_, value)| value)
    }

    fn locate(&self, spec: &ToolSpec) -> Result<Tool> {
        let (option, remedy) = (format!("--{}", spec.command.flag), spec.remedy);
        let mut words: Vec<OsString> = words(self.value(&spec.command))?.into_iter().map(OsString::from).collect();
        let name = words.first().with_context(|| format!("{option} is empty"))?.display().to_string();
        let missing =
            |_| anyhow!("{name} was not found; install it (with {remedy}, say), or name another with {option}");
        words[0] = path::absolute(which::which(&name).map_err(missing)?)?.into();
        let flags = self::words(spec.extra_flags.as_ref().map_or("", |flags| self.value(flags)))?;
        let mut tool = Tool { words, flags, identity: String::new() };

        let answer = run(tool.command().args(spec.version))?;
        let (stdout, stderr) = (String::from_utf8_lossy(&answer.stdout), String::from_utf8_lossy(&answer.stderr));
        ensure!(answer.status.success(), "{name} does not work; name another with {option}\n{}", stderr.trim_end());
        // A version manager's shim starts several times slower than the interpreter behind it.
        if let (1, Some(real)) = (tool.words.len(), stdout.lines().next())
            && Path::new(real).is_file()
        {
            tool.words[0] = real.into();
        }
        tool.identity = format!("{:?} {:?} {stdout} {stderr}", tool.words, tool.flags);
        Ok(tool)
    }
}

impl Tool {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).env("LC_ALL", "C.UTF-8");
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

pub(crate) fn words(line: &str) -> Result<Vec<String>> {
    shell_words::split(line).with_context(|| format!("cannot split `{line}` into words"))
}

pub(super) fn run(command: &mut Command) -> Result<Output> {
    log::debug!("running {command:?}");
    let output = command.stdin(Stdio::null()).output();
    // A compiler that Ctrl-C killed has found no error in the program.
    interrupt::check()?;
    output.with_context(|| format!("cannot start {}", command.get_program().display()))
}
