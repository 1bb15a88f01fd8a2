//! The service around the engine: its command line, its HTTP interface and its stores.

mod app;
mod cli;
mod container;
mod disk;
mod flags;
mod metrics;
mod net;
mod openapi;
mod routes;
mod schedule;
mod store;

pub use cli::{Server, StartError, run_command_line};
