//! Compilers and interpreters: which to use, and finding them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use crate::interrupt;

#[derive(clap::Args)]
#[command(next_help_heading = "Toolchains")]
pub(crate) struct Toolchains {
    /// The C compiler
    #[arg(long, env = "CC", default_value = "gcc", value_name = "CMD")]
    cc: String,
    /// The C++ compiler
    #[arg(long, env = "CXX", default_value = "g++", value_name = "CMD")]
    cxx: String,
    /// The Python interpreter, such as pypy3
    #[arg(long, env = "PYTHON", default_value = "python3", value_name = "CMD")]
    python: String,
    /// The Java compiler
    #[arg(long, env = "JAVAC", default_value = "javac", value_name = "CMD")]
    javac: String,
    /// The Java runtime
    #[arg(long, env = "JAVA", default_value = "java", value_name = "CMD")]
    java: String,
    /// The JavaScript runtime
    #[arg(long, env = "NODE", default_value = "node", value_name = "CMD")]
    node: String,
    /// The Rust compiler
    #[arg(long, env = "RUSTC", default_value = "rustc", value_name = "CMD")]
    rustc: String,
    /// More flags for the C compiler, after ours
    #[arg(long, env = "CFLAGS", value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Option<String>,
    /// More flags for the C++ compiler, after ours
    #[arg(long, env = "CXXFLAGS", value_name = "FLAGS", allow_hyphen_values = true)]
    cxxflags: Option<String>,
    #[arg(skip)]
    found: Mutex<HashMap<Kind, Arc<Tool>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Cc,
    Cxx,
    Python,
    Javac,
    Java,
    Node,
    Rustc,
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
    /// The choices that differ from the defaults, as words for a command line.
    pub(crate) fn changed(&self) -> Vec<String> {
        let (cflags, cxxflags) = (self.cflags.clone().unwrap_or_default(), self.cxxflags.clone().unwrap_or_default());
        let choices = [
            ("cc", &self.cc, "gcc"),
            ("cxx", &self.cxx, "g++"),
            ("python", &self.python, "python3"),
            ("javac", &self.javac, "javac"),
            ("java", &self.java, "java"),
            ("node", &self.node, "node"),
            ("rustc", &self.rustc, "rustc"),
            ("cflags", &cflags, ""),
            ("cxxflags", &cxxflags, ""),
        ];
        choices
            .iter()
            .filter(|(_, chosen, default)| chosen != default)
            .map(|(flag, chosen, _)| format!("--{flag}={chosen}"))
            .collect()
    }

    pub(super) fn find(&self, kind: Kind) -> Result<Arc<Tool>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tool) = found.get(&kind) {
            return Ok(Arc::clone(tool));
        }
        let tool = Arc::new(self.locate(kind)?);
        found.insert(kind, Arc::clone(&tool));
        Ok(tool)
    }

    fn locate(&self, kind: Kind) -> Result<Tool> {
        let (line, flags, option, remedy) = match kind {
            Kind::Cc => (&self.cc, &self.cflags, "--cc", "`apt install gcc`"),
            Kind::Cxx => (&self.cxx, &self.cxxflags, "--cxx", "`apt install g++`"),
            Kind::Python => (&self.python, &None, "--python", "`apt install python3`"),
            Kind::Javac => (&self.javac, &None, "--javac", "`apt install default-jdk`"),
            Kind::Java => (&self.java, &None, "--java", "`apt install default-jdk`"),
            Kind::Node => (&self.node, &None, "--node", "`apt install nodejs`"),
            Kind::Rustc => (&self.rustc, &None, "--rustc", "rustup"),
        };
        let mut words: Vec<OsString> = words(line)?.into_iter().map(OsString::from).collect();
        let name = words.first().with_context(|| format!("{option} is empty"))?.display().to_string();
        let missing =
            |_| anyhow!("{name} was not found; install it (with {remedy}, say), or name another with {option}");
        words[0] = path::absolute(which::which(&name).map_err(missing)?)?.into();
        let flags = self::words(flags.as_deref().unwrap_or_default())?;
        let mut tool = Tool { words, flags, identity: String::new() };

        let question: &[&str] = match kind {
            Kind::Python => &["-c", "import sys; print(sys.executable); print(sys.version)"],
            Kind::Javac | Kind::Java => &["-version"],
            _ => &["--version"],
        };
        let answer = run(tool.command().args(question))?;
        let (stdout, stderr) = (String::from_utf8_lossy(&answer.stdout), String::from_utf8_lossy(&answer.stderr));
        ensure!(answer.status.success(), "{name} does not work; name another with {option}\n{}", stderr.trim_end());
        // A version manager's shim starts several times slower than the interpreter behind it.
        if let (Kind::Python, 1, Some(real)) = (kind, tool.words.len(), stdout.lines().next())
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

pub(super) fn words(line: &str) -> Result<Vec<String>> {
    shell_words::split(line).with_context(|| format!("cannot split `{line}` into words"))
}

pub(super) fn run(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    // A compiler that Ctrl-C killed has found no error in the program.
    interrupt::check()?;
    output.with_context(|| format!("cannot start {}", command.get_program().display()))
}
