//! What every suite needs: shapes, clocks, the server, a client, peers in Python, and the table.

mod client;
mod load;
mod postgis;
mod process;
mod report;
mod scripts;
mod server;
pub mod shapes;
mod timing;

pub use client::Client;
pub use load::{rates_in_turns, requests_a_second};
pub use postgis::{Postgis, polygon_sql};
pub use process::{LOAD_CORE, SERVER_CORE, cpu_seconds, heap_bytes_of, memory, own_cpu_seconds, pin_self, pinned};
pub use report::{Figure, Report, Target};
pub use scripts::{CSHARP, client_command, client_program, clients, node, output_of, python};
pub use server::{KEY, Server};
pub use timing::{median, p99, race, seconds};
