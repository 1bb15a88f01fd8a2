//! Starting and stopping a server, from the command line or from another program.

use std::ffi::OsString;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::zone_files;
use crate::budget::MemoryCap;
use crate::limits::Limits;
use crate::server::app::App;
use crate::server::flags::{AccessFlags, LoadFlags};
use crate::server::metrics::Metrics;
use crate::server::net::browser::Browsers;
use crate::server::net::keys::Keys;
use crate::server::net::listener::Listener;
use crate::server::net::service::Service;
use crate::server::store::{OpenError, Store, StoreLocation};

pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

#[derive(Parser)]
#[command(name = "zonekeeper", about = None, long_about = None)]
pub struct ServerFlags {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, env = "ZONEKEEPER_LISTEN", value_name = "ADDR", default_value_t = DEFAULT_ADDRESS, value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    store: StoreFlag,
    /// A level or a file of zones to import before serving; may repeat
    #[arg(long = "zones", env = "ZONEKEEPER_ZONES", value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    pub load: LoadFlags,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct StoreFlag {
    /// Where zones are kept: a SQLite file, `memory`, or a postgres:// URL
    #[arg(
        long,
        env = "ZONEKEEPER_STORE",
        value_name = "WHERE",
        default_value = "zonekeeper.db",
        hide_env_values = true
    )]
    store: String,
}

impl StoreFlag {
    /// Not left to clap, which repeats a value that it refuses, password and all.
    pub fn location(&self) -> Result<StoreLocation, OpenError> {
        self.store.parse()
    }
}

pub fn address(text: &str) -> Result<SocketAddr, String> {
    // IPv4 first, since that is what most clients try for `localhost`.
    let address = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.ok_or_else(|| "give a host and a port, such as 127.0.0.1:8080, 0.0.0.0:8080 or [::]:8080".into())
}

/// Why a server did not start, in words for its operator.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl StartError {
    fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

/// A server that runs on the caller's Tokio runtime, and logs through `tracing`. Dropping it begins to stop it.
///
/// ```
/// # #[tokio::main]
/// # async fn main() -> Result<(), zonekeeper::StartError> {
/// let server = zonekeeper::Server::start(["--listen", "127.0.0.1:0", "--store", "memory"]).await?;
/// assert_ne!(server.address().port(), 0);
/// server.stop().await;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    stop: DropGuard,
    task: JoinHandle<()>,
}

impl Server {
    /// Opens the store and listens. It takes the flags and environment variables of `zonekeeper serve`, but for
    /// `--log-format`.
    pub async fn start(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self, StartError> {
        let words = std::iter::once("zonekeeper".into()).chain(flags.into_iter().map(Into::<OsString>::into));
        let flags = ServerFlags::try_parse_from(words).map_err(StartError::new)?;
        Self::with_flags(flags).await
    }

    pub(super) async fn with_flags(flags: ServerFlags) -> Result<Self, StartError> {
        let ServerFlags { listen, store, files, access, limits, load } = flags;
        let location = store.location().map_err(StartError::new)?;
        let keys = Keys::load(&access).map_err(StartError)?;
        let on_loopback = listen.ip().to_canonical().is_loopback();
        if keys.is_empty() && !on_loopback && !access.no_auth {
            return Err(StartError(format!(
                "anyone who can reach {listen} could change every zone; set --write-key, or accept that with --no-auth"
            )));
        }
        let browsers =
            Browsers { allowed_origins: access.allow_origin, loopback_hosts_only: keys.is_empty() && on_loopback };

        let cannot_listen = |cause| StartError(format!("cannot listen on {listen}: {cause}; choose another --listen"));
        let service = Service::new(load.clone(), keys, browsers);
        let metrics = service.metrics.clone();
        let mut listener = Listener::bind(listen, service).map_err(cannot_listen)?;
        let address = listener.address().map_err(cannot_listen)?;
        let app = listener.accept_until(load_zones(location, &files, limits, load, metrics)).await?;

        let (store, stop) = (app.store.clone(), CancellationToken::new());
        let serving = listener.serve(app, stop.clone());
        let task = tokio::spawn(async move {
            serving.await;
            store.close().await;
        });
        tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening on http://{address}");
        Ok(Self { address, stop: stop.drop_guard(), task })
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Lets the requests in flight finish, within `--shutdown-timeout`, and closes the store.
    pub async fn stop(self) {
        drop(self.stop);
        // The task fails only by a panic, which has been reported where it happened.
        let _ = self.task.await;
    }
}

/// Opens the store, and imports the `files` of `--zones` into it.
async fn load_zones(
    location: StoreLocation,
    files: &[PathBuf],
    limits: Limits,
    load: LoadFlags,
    metrics: Metrics,
) -> Result<App, StartError> {
    let (limits, memory) = (Arc::new(limits), MemoryCap::new(load.max_in_flight.get()));
    let store = Store::open(location, limits.clone(), memory.clone()).await.map_err(StartError::new)?;
    let app = App::new(store, limits, memory, load, metrics).map_err(StartError::new)?;
    app.sweep_areas();
    if let Err(failure) = zone_files::import_files(&app, files).await {
        app.store.close().await;
        return Err(StartError(failure));
    }
    Ok(app)
}
