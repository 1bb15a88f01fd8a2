//! The HTTP service. A request goes `listener` → `connection` → `service` → one of `routes`.

mod app;
mod areas;
mod body;
mod browser;
mod connection;
mod declare;
mod extract;
mod flags;
mod importing;
mod jobs;
mod keys;
mod lanes;
mod listener;
mod memory;
mod metrics;
mod options;
mod page;
mod priority;
mod problem;
mod reply;
mod revision;
mod route_table;
mod routes;
mod schemas;
mod service;
mod socket;
mod spec;
mod stream;
mod watch;

pub use app::App;
pub use browser::{Browsers, is_loopback};
pub use flags::{AccessFlags, LoadFlags};
pub use importing::import_files;
pub use keys::Keys;
pub use listener::serve;
