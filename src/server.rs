//! The service around the engine: its command line, its HTTP interface and its stores.

mod cli;
mod container;
mod disk;
mod http;
mod store;

pub use cli::{Server, StartError, run_command_line};
