//! HTTP itself. A request goes `listener` → `connection` → `service`, which checks it and finds its route.

pub mod body;
pub mod browser;
mod compressed;
mod connection;
pub mod keys;
pub mod listener;
pub mod problem;
pub mod reply;
mod revision;
mod route_table;
pub mod service;
mod socket;
mod starting;
mod watch;
