//! An empty folder to run pipefuzz in.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PIPEFUZZ: &str = env!("CARGO_BIN_EXE_pipefuzz");
pub(crate) const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// A shell command that is right on `statement`. It starts far sooner than `pipefuzz solve`, and `ok` takes thousands of starts.
pub(crate) const SOLVE: &str = r#"awk 'function at(r, c, set) { return c > 0 && r > 1 && index(set, substr(b[r] "@", c, 1)) > 0 }
{ b[NR] = $0 "@" } END { for (r = 2; r <= NR; r++) for (c = 1; c < length(b[r]); c++) if (at(r, c, ".")) {
n = at(r - 1, c, "|+14") + 2 * at(r, c + 1, "-+34") + 4 * (r < NR && at(r + 1, c, "|+23")) + 8 * at(r, c - 1, "-+12")
if (n) { print r - 1, c, substr("..2.|1..3-.4..+", n, 1); exit } } }'"#;

pub(crate) type Row = HashMap<String, String>;

pub(crate) struct Workspace {
    folder: TempDir,
    /// What pipefuzz gets as TMPDIR. It also marks every process that pipefuzz starts.
    scratch: TempDir,
    variables: Vec<(&'static str, &'static str)>,
}

pub(crate) struct Finished {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Finished {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished {
            code: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

impl Finished {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Finished {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Finished {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no `{words}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Workspace {
    /// `cases`, `examples` and `programs` in it lead to the project's. Test sets are chosen quickly, and less well.
    pub(crate) fn new() -> Workspace {
        Workspace::thorough().with("PIPEFUZZ_QUICK_TESTS", "1")
    }

    /// For programs that write a log outside their own folder, or that start pipefuzz.
    pub(crate) fn unconfined() -> Workspace {
        Workspace::new().with("PIPEFUZZ_NO_SANDBOX", "1")
    }

    fn with(mut self, name: &'static str, value: &'static str) -> Workspace {
        self.variables.push((name, value));
        self
    }

    /// Test sets are chosen as they are for users.
    pub(crate) fn thorough() -> Workspace {
        let workspace = Workspace {
            folder: TempDir::new().unwrap(),
            scratch: TempDir::new().unwrap(),
            variables: Vec::new(),
        };
        for (name, target) in [
            ("cases", "tests/cases"),
            ("examples", "examples"),
            ("programs", "tests/programs"),
        ] {
            std::os::unix::fs::symlink(Path::new(PROJECT).join(target), workspace.path(name))
                .unwrap();
        }
        workspace
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!(
            "{}:{}",
            Path::new(PIPEFUZZ).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .current_dir(&self.folder)
            .env("PATH", path)
            .env("TMPDIR", self.scratch.path());
        command
            .env(
                "PIPEFUZZ_CACHE",
                concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"),
            )
            .env_remove("CLICOLOR_FORCE")
            .env_remove("PYTHON")
            .env_remove("PIPEFUZZ_NO_SANDBOX")
            .envs(self.variables.iter().copied());
        let usual_tools = std::env::home_dir()
            .unwrap_or_default()
            .join(".cache/pipefuzz-ci");
        command.env(
            "PIPEFUZZ_TOOLS",
            std::env::var_os("PIPEFUZZ_TOOLS").unwrap_or(usual_tools.into()),
        );
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        self.command(PIPEFUZZ)
            .args(shell_words::split(arguments).unwrap())
            .spawn()
            .unwrap()
    }

    pub(crate) fn run(&self, arguments: &str) -> Finished {
        self.spawn(arguments).wait_with_output().unwrap().into()
    }

    pub(crate) fn shell(&self, script: &str) -> Finished {
        self.command("bash")
            .args(["-o", "pipefail", "-c", script])
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn write_script(&self, name: &str, body: &str) {
        // A copy made by another process, since a file that a threaded process wrote can be too busy to run.
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        self.shell(&format!("cp script.txt {}", shell_words::quote(name)))
            .exits(0);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a right example program under another name, with one piece of its text replaced.
    pub(crate) fn write_changed(&self, name: &str, example: &str, old: &str, new: &str) {
        let text = self.read(&format!("examples/programs/right/{example}"));
        assert!(text.contains(old), "{example} has no `{old}`");
        self.write(name, text.replacen(old, new, 1));
    }

    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// How many cases the run in that folder has saved.
    pub(crate) fn saved_cases(&self, run: &str) -> u64 {
        let state = fs::read(self.path(run).join("run.json"))
            .map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
        state.map_or(0, |state| state["progress"]["cases"].as_u64().unwrap())
    }

    #[track_caller]
    pub(crate) fn assert_same_results(&self, one: &str, other: &str) {
        for file in ["disagreements.csv", "summary.csv"] {
            assert!(
                self.read(&format!("{one}/{file}")) == self.read(&format!("{other}/{file}")),
                "{file} differs"
            );
        }
    }

    /// The command lines of the live processes that came from this workspace.
    pub(crate) fn processes(&self) -> Vec<String> {
        let text = |path: PathBuf| {
            String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).replace('\0', " ")
        };
        let all = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        let ours = all.filter(|process| {
            text(process.join("environ")).contains(self.scratch.path().to_str().unwrap())
        });
        ours.map(|process| text(process.join("cmdline"))).collect()
    }

    pub(crate) fn leftovers(&self) -> Vec<String> {
        [
            self.processes(),
            self.names(self.scratch.path().to_str().unwrap()),
        ]
        .concat()
    }
}

/// The limit only keeps a broken build from hanging the tests.
#[track_caller]
pub(crate) fn wait_until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Signals a process that this test started. As an id, 0 and below stand for many processes, and 1 is init.
pub(crate) fn send_signal(process: u32, name: &str) {
    assert!(process > 1 && i32::try_from(process).is_ok());
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {process}")])
            .status()
            .unwrap()
            .success()
    );
}

pub(crate) fn signal(child: Child, name: &str) -> Finished {
    send_signal(child.id(), name);
    child.wait_with_output().unwrap().into()
}
