//! The command line: a file for each command, with flags in, one call, and text out.

mod audit;
mod bench;
mod case_flags;
mod check;
mod export;
mod fuzz;
mod gate_flags;
mod generate;
mod init;
mod merge;
mod mutate_flag;
mod progress_bar;
mod show;
mod solve;
mod solver_flags;
mod solvers;
mod task_flag;
mod terminal;
mod tool_flags;
mod validate;
mod values;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use pipefuzz_common::interrupt::Interrupted;

use self::terminal::{print, remark};
use crate::campaign::run_folder::State;
use crate::check::{CheckResult, Conclusion};
use crate::report::style::{BAD, paint};

/// Fuzz and verify solvers of the pipe puzzle CIJEVI (Baekjoon 2931)
#[derive(Parser)]
#[command(
    name = "pipefuzz",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  pipefuzz generate --cases 3                   Make puzzles
  pipefuzz check solution.cpp                   Find the smallest input on which a program is wrong
  pipefuzz export --format plain --out tests    Write judge test data

Exit codes: 0 all is well, 1 a program or a test is wrong, 2 the job could not be done, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Fuzz(fuzz::Fuzz),
    Check(check::Check),
    Bench(bench::Bench),
    Generate(generate::Generate),
    Solve(solve::Solve),
    Validate(validate::Validate),
    Show(show::Show),
    /// List the built-in solvers, faulty ones too
    #[command(after_help = "Examples:\n  pipefuzz solvers")]
    Solvers,
    Init(init::Init),
    Export(export::Export),
    Audit(audit::Audit),
    Merge(merge::Merge),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  pipefuzz completions bash > pipefuzz.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Clean = 0,
    Finding = 1,
    Trouble = 2,
    Interrupted = pipefuzz_common::interrupt::EXIT_CODE as isize,
}

impl Exit {
    /// A program that could not be run leaves the job undone, whatever was found in the others.
    fn of_checks(results: &[CheckResult], is_finding: impl Fn(&CheckResult) -> bool) -> Exit {
        let of_one = |result: &CheckResult| {
            match result.conclusion {
                Conclusion::Skipped(_) => Exit::Trouble,
                // A stray file in a folder of programs is named, and changes nothing.
                Conclusion::NoProgram(_) => Exit::Clean,
                _ => Exit::finding_if(is_finding(result)),
            }
        };
        results.iter().map(of_one).max().unwrap_or(Exit::Clean)
    }

    /// A run that tested nothing did not do its job, unless it is one of more shards than there are cases.
    fn of_run(state: &State) -> Exit {
        let is_empty = state.tally.cases == 0 && state.options.shard.count == 1;
        if (is_empty && !state.tally.has_findings()) || state.unfinished_programs() > 0 {
            Exit::Trouble
        } else {
            Exit::finding_if(state.tally.has_findings())
        }
    }

    fn finding_if(found: bool) -> Exit {
        if found { Exit::Finding } else { Exit::Clean }
    }
}

/// The whole of the `pipefuzz` binary. It is no part of the library's API.
pub fn run_command_line() -> ExitCode {
    let exit = dispatch().unwrap_or_else(|error| {
        if error.is::<Interrupted>() {
            return Exit::Interrupted;
        }
        complain(&error);
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}

fn complain(error: &anyhow::Error) {
    remark(format!("{} {error:#}", paint(BAD, "error:")));
}

fn dispatch() -> Result<Exit> {
    if let Some(served) = pipefuzz_runner::exec::serve_if_helper() {
        return served.map(|()| Exit::Clean);
    }
    crate::solvers::silence_solver_panics();
    env_logger::init_from_env(env_logger::Env::new().filter_or("PIPEFUZZ_LOG", "off"));
    let in_any_case = |command: clap::Command| {
        command.mut_args(|flag| {
            let takes_a_value = flag.get_action().takes_values();
            flag.ignore_case(takes_a_value)
        })
    };
    let matches = Cli::command()
        .mut_subcommands(in_any_case)
        .mut_subcommands(tool_flags::listed_once)
        .get_matches();
    // The order of programs, --solver and --command among each other is known only to the matches.
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    match Cli::from_arg_matches(&matches)?.command {
        Command::Fuzz(command) => command.run(given),
        Command::Check(command) => command.run(given),
        Command::Bench(command) => command.run(given),
        Command::Generate(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Solvers => solvers::run(),
        Command::Init(command) => command.run(),
        Command::Export(command) => command.run(given),
        Command::Audit(command) => command.run(given),
        Command::Merge(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pipefuzz", &mut script);
            print(String::from_utf8(script)?.trim_end()).map(|()| Exit::Clean)
        }
    }
}
