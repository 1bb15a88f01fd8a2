//! One connection to PostgreSQL, on which nothing waits for ever.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::task::JoinSet;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{AsyncMessage, Client, Config};

use super::url::Url;
use crate::server::store::backend::Fault;

/// A connection that has owed an answer for this long is taken for dead.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// Each of these that must cross the network adds a second of patience.
const BYTES_PER_SECOND: u64 = 1 << 20;

/// Shows the database that a replica which is compiling, with the write lock in hand, is alive.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// The channel on which replicas announce their writes.
const CHANNEL: &str = "zonekeeper";

/// Called when another replica announces a write.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Why an exchange with the database failed.
pub enum Failure {
    /// The network or the database broke off, or is not there yet. A new connection may work at once.
    Disconnected(Fault),
    /// Someone else holds the write lock.
    Locked,
    Other(Fault),
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        let io = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
        // A bad certificate comes as invalid data.
        let is_network = error.is_closed() || io.is_some_and(|io| io.kind() != std::io::ErrorKind::InvalidData);
        match error.code() {
            Some(&SqlState::LOCK_NOT_AVAILABLE) => Self::Locked,
            // Class 57P: the server is starting or stopping, or an operator ended the session.
            Some(code) if code.code().starts_with("57P") => Self::Disconnected(error.into()),
            _ if is_network => Self::Disconnected(error.into()),
            _ => Self::Other(error.into()),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Other(fault)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Disconnected(fault) | Failure::Other(fault) => fault,
            Failure::Locked => Self("another session has held the lock on zonekeeper_head for too long".into()),
        }
    }
}

/// Waits for an exchange that moves up to `bytes`.
pub async fn timed<T>(
    bytes: u64,
    exchange: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<T, Failure> {
    within(PATIENCE + Duration::from_secs(bytes / BYTES_PER_SECOND), exchange).await
}

async fn within<T>(
    limit: Duration,
    exchange: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<T, Failure> {
    let late = |_| Fault(format!("the database did not answer within {} s", limit.as_secs()));
    Ok(tokio::time::timeout(limit, exchange).await.map_err(late)??)
}

/// Dropping it closes the socket, whatever state that is in.
pub struct Session {
    pub client: Arc<Client>,
    /// The statement that wakes the other replicas when its transaction commits.
    pub announce: String,
    tasks: JoinSet<()>,
}

impl Session {
    pub async fn connect(url: &Url, wake: &Wake) -> Result<Self, Failure> {
        let mut session = match Self::dial(url, &url.config, wake).await {
            // With `prefer`, libpq falls back to plain text when TLS is offered but does not work out.
            Err(Dialled::Refused(failure)) if url.config.get_ssl_mode() == SslMode::Prefer => {
                Self::dial(url, url.config.clone().ssl_mode(SslMode::Disable), wake).await.map_err(|_| failure)?
            }
            dialled => dialled.map_err(|(Dialled::Refused(failure) | Dialled::Failed(failure))| failure)?,
        };
        let client = session.client.clone();
        session.tasks.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                // Its answer may be stuck behind rows that the writer has yet to read, so it is only sent.
                client.batch_execute("").now_or_never();
            }
        });
        Ok(session)
    }

    /// Asks to hear of other replicas' writes.
    pub async fn listen(&self) -> Result<(), Failure> {
        timed(0, self.client.batch_execute(&format!("LISTEN {CHANNEL}"))).await
    }

    async fn dial(url: &Url, config: &Config, wake: &Wake) -> Result<Self, Dialled> {
        let connector = url.tls.connector().map_err(|fault| Dialled::Failed(fault.into()))?;
        let for_each_host = config.get_connect_timeout().map_or(PATIENCE, |&chosen| chosen.max(PATIENCE));
        let limit = for_each_host.saturating_mul(config.get_hosts().len() as u32);
        let connected = within(limit, config.connect(connector).map(Ok)).await.map_err(Dialled::Failed)?;
        let (client, mut connection) = connected.map_err(|error| match error.into() {
            refusal @ Failure::Other(_) => Dialled::Refused(refusal),
            failure => Dialled::Failed(failure),
        })?;
        let wake = wake.clone();
        let name = rand::random::<u64>().to_string();
        let announce = format!("NOTIFY {CHANNEL}, '{name}'");
        let mut tasks = JoinSet::new();
        tasks.spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await {
                if matches!(message, AsyncMessage::Notification(from) if from.payload() != name) {
                    wake();
                }
            }
        });
        Ok(Self { client: client.into(), announce, tasks })
    }

    /// Ends a transaction that wrote nothing, without waiting to hear back.
    pub fn release(&self) {
        // The first poll sends the request.
        self.client.batch_execute("ROLLBACK").now_or_never();
    }
}

/// How connecting failed.
enum Dialled {
    /// The server answered, but the handshake or the login did not work.
    Refused(Failure),
    Failed(Failure),
}
