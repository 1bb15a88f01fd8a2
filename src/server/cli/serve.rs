//! `zonekeeper serve`: sets up the process, and runs a server until a signal stops it.

use std::io;
use std::process::ExitCode;

use super::Failure;
use super::log::{self, LogFormat};
use super::server::{Server, ServerFlags};
use crate::server::schedule::priority::prefer_low_latency;

/// An upload is always ready to run, so at Tokio's default of 61 it would take megabytes before a new query is noticed.
const TASKS_BETWEEN_POLLS: u32 = 7;

/// File descriptors for the store, the log, and connections that are being refused.
const SPARE_DESCRIPTORS: u64 = 512;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ServeFlags {
    /// How to write the log; RUST_LOG sets its level
    #[arg(long, env = "ZONEKEEPER_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    #[command(flatten)]
    server: ServerFlags,
}

pub fn run(flags: ServeFlags) -> Result<ExitCode, Failure> {
    log::start(flags.log_format);
    match serve(flags.server) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        // The log may be switched off, and the reason for not starting must be seen.
        Err(failure) if !tracing::enabled!(tracing::Level::ERROR) => Err(failure),
        Err(failure) => {
            tracing::error!("{failure}");
            Ok(ExitCode::FAILURE)
        }
    }
}

fn serve(flags: ServerFlags) -> Result<(), Failure> {
    let wanted = (flags.load.max_connections.get() as u64).saturating_add(SPARE_DESCRIPTORS);
    if let Ok(descriptors) = rlimit::increase_nofile_limit(wanted)
        && descriptors < wanted
    {
        tracing::info!(descriptors, "the limit on open files is too low for --max-connections");
    }

    let mut runtime = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => tokio::runtime::Builder::new_current_thread(),
        _ => tokio::runtime::Builder::new_multi_thread(),
    };
    let runtime = runtime
        .thread_name("request")
        .on_thread_start(prefer_low_latency)
        .event_interval(TASKS_BETWEEN_POLLS)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(async {
        let mut signals = Signals::new()?;
        let server = tokio::select! {
            server = Server::with_flags(flags) => server?,
            () = signals.next() => return Ok(()),
        };
        // On one core this thread answers the requests. It asks only now, so that the job threads do not inherit it.
        prefer_low_latency();
        signals.next().await;
        tokio::select! {
            () = server.stop() => tracing::info!("stopped"),
            () = signals.next() => tracing::info!("stopped at once, on a second signal"),
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

/// SIGTERM and Ctrl-C.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
