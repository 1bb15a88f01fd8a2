//! Exact point-in-zone tests and uniform random points, as a library and as an HTTP service.
//!
//! [`geometry`] is the plane geometry that a game can link and call in process.

pub mod geometry;

mod error;
mod input;
mod limits;
