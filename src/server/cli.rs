//! The command line: one file per command.

mod backup;
mod client;
mod export;
mod health;
mod import;
mod limits;
mod log;
mod progress;
mod serve;
mod server;
mod zone_files;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use server::{Server, StartError};

/// Why a command failed, in words for the person who ran it.
type Failure = Box<dyn std::error::Error>;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::ServeFlags,
}

#[derive(Parser)]
#[command(name = "zonekeeper")]
enum Command {
    /// Run the server; the same as giving no command
    Serve(Box<serve::ServeFlags>),
    /// Send levels or files of zones to a running server
    Import(import::ImportFlags),
    /// Write a running server's zones as a file that imports to the same zones
    Export(export::ExportFlags),
    /// Exit with 0 if a running server is ready
    Health(client::ClientFlags),
    /// Copy a SQLite store to a new file, even while a server is using it
    Backup(backup::BackupFlags),
}

/// The whole of the `zonekeeper` program.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let outcome = match command() {
        Command::Serve(flags) => serve::run(*flags),
        Command::Import(flags) => import::run(flags),
        Command::Export(flags) => export::run(flags),
        Command::Health(flags) => health::run(flags),
        Command::Backup(flags) => backup::run(flags),
    };
    outcome.unwrap_or_else(|failure| {
        eprintln!("error: {failure}");
        ExitCode::FAILURE
    })
}

/// A named command is parsed alone, so that a fault in the server's environment variables cannot stop a client.
fn command() -> Command {
    if std::env::args_os().nth(1).is_some_and(|word| word.to_str().is_some_and(Command::has_subcommand)) {
        return Command::parse();
    }
    let CommandLine { command, serve } = CommandLine::parse();
    command.unwrap_or_else(|| Command::Serve(Box::new(serve)))
}

/// A flag's value as it is typed, which is also how the server's parameters spell it.
fn spelling(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
