//! Exact point-in-zone tests and uniform random points, as a library and as an HTTP service.
//!
//! [`geometry`] is the plane geometry that a game can link and call in process. [`Server`] runs the service inside
//! another program.

pub mod geometry;

mod area;
mod atlas;
mod cli;
mod error;
mod http;
mod input;
mod limits;
mod sample;
mod store;
mod zone;

pub use cli::{Server, StartError, run_command_line};
