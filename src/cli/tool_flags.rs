//! The flags that name compilers and interpreters. Each language declares its own.

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};
use pipefuzz_runner::compile::{ToolOption, Toolchains, tool_specs};

pub(super) struct ToolFlags(Vec<(&'static ToolOption, String)>);

fn options() -> impl Iterator<Item = &'static ToolOption> {
    tool_specs()
        .map(|spec| &spec.command)
        .chain(tool_specs().flat_map(|spec| &spec.extra_flags))
}

const HEADING: &str = "Toolchains";

/// So many flags would bury the others, so only the help of `check` lists them.
pub(super) fn listed_once(command: Command) -> Command {
    if command.get_name() == "check" {
        return command;
    }
    command.mut_args(|flag| {
        if flag.get_help_heading() == Some(HEADING) {
            flag.hide_long_help(true)
        } else {
            flag
        }
    })
}

impl ToolFlags {
    pub(super) fn toolchains(&self) -> Toolchains {
        let mut tools = Toolchains::default();
        for (option, value) in &self.0 {
            tools.choose(option, value);
        }
        tools
    }
}

impl FromArgMatches for ToolFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        Ok(ToolFlags(
            options()
                .filter_map(|option| {
                    Some((option, matches.get_one::<String>(option.flag)?.clone()))
                })
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for ToolFlags {
    fn augment_args(command: Command) -> Command {
        command.args(options().map(|option| {
            let arg = Arg::new(option.flag).long(option.flag).help(option.help);
            // A variable may name a tool. Flags such as CXXFLAGS are set for other builds, and would change verdicts.
            match option.default {
                Some(default) => arg
                    .env(option.flag.to_uppercase())
                    .default_value(default)
                    .value_name("CMD"),
                None => arg.value_name("FLAGS").allow_hyphen_values(true),
            }
            .help_heading(HEADING)
            .hide_short_help(true)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
