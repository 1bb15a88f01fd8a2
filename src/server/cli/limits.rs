//! A flag for each of the engine's limits.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::limits::{Limits, SETTINGS, Setting};

impl Args for Limits {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Limits").args(SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Limits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self::from_settings(|setting| matches.get_one(setting.flag).copied().unwrap_or(setting.default)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|limits| *self = limits)
    }
}

fn flag(setting: &Setting) -> Arg {
    // clap keeps a default's text for as long as the program runs.
    let default: &'static str = setting.default.to_string().leak();
    Arg::new(setting.flag)
        .long(setting.flag)
        .env(setting.variable)
        .value_name("N")
        .value_parser(value_parser!(usize))
        .default_value(default)
        .help(format!("The most {}", setting.unit))
}
