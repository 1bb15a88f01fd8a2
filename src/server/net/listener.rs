//! The accept loop, with its cap on connections, and the orderly stop.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::connection;
use super::service::Service;
use crate::error::{Code, Error};
use crate::server::app::App;

/// Room for a fleet of game servers that all reconnect at once.
const BACKLOG: u32 = 4096;

/// How many connections past the cap are told so at once. Any more are just closed.
const MAX_REFUSING: usize = 256;

/// A failed accept, for want of file descriptors say, would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(20);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

/// A port and its connections. Dropping it cuts them off.
pub struct Listener {
    socket: TcpListener,
    service: Arc<Service>,
    connections: JoinSet<()>,
    refusing: Arc<Semaphore>,
    closing: CancellationToken,
    warned: Option<Instant>,
}

impl Listener {
    pub fn bind(address: SocketAddr, service: Service) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this option would let two servers share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        Ok(Self {
            socket: socket.listen(BACKLOG)?,
            service: Arc::new(service),
            connections: JoinSet::new(),
            refusing: Arc::new(Semaphore::new(MAX_REFUSING)),
            closing: CancellationToken::new(),
            warned: None,
        })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Accepts connections until `event` has happened, and gives its outcome. The connections go on after that.
    pub async fn accept_until<T>(&mut self, event: impl Future<Output = T>) -> T {
        let mut event = pin!(event);
        loop {
            tokio::select! {
                biased;
                outcome = event.as_mut() => return outcome,
                Some(_) = self.connections.join_next() => {}
                accepted = self.socket.accept() => match accepted {
                    Ok((stream, _)) => self.admit(stream),
                    Err(cause) => self.recover(cause).await,
                },
            }
        }
    }

    /// Serves `app` until `stop` is cancelled and the requests in flight have finished, or run out of time.
    pub fn serve(mut self, app: App, stop: CancellationToken) -> impl Future<Output = ()> {
        // This is done before the future is first polled, so that the server is ready once its caller says so.
        self.service.open(app.clone());
        async move {
            self.accept_until(stop.cancelled()).await;
            tracing::info!("stopping");
            app.stopping.cancel();
            self.accept_until(sleep(app.load.shutdown_delay)).await;
            self.close().await;
        }
    }

    fn admit(&mut self, stream: TcpStream) {
        // This fails only on a connection that is already dead, which its first read finds out.
        let _ = stream.set_nodelay(true);
        let service = self.service.clone();
        if !service.is_at_connection_cap() {
            let (open, closing) = (Open::new(service), self.closing.child_token());
            self.connections.spawn(async move { connection::serve(stream, &open.0, closing).await });
        } else if let Ok(place) = self.refusing.clone().try_acquire_owned() {
            self.connections.spawn(async move {
                let max = service.load.max_connections;
                let detail = format!("the server has {max} connections already; retry, or raise --max-connections");
                connection::refuse(stream, &service, &Error::new(Code::Overloaded, detail)).await;
                drop(place);
            });
        } else {
            service.metrics.record_refused_connection(Code::Overloaded);
        }
    }

    async fn recover(&mut self, cause: io::Error) {
        if matches!(cause.kind(), io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset) {
            return;
        }
        if self.warned.is_none_or(|warned| warned.elapsed() > BETWEEN_WARNINGS) {
            tracing::warn!(%cause, "cannot accept connections for now");
            self.warned = Some(Instant::now());
        }
        sleep(ACCEPT_PAUSE).await;
    }

    async fn close(self) {
        let Self { socket, service, mut connections, closing, .. } = self;
        drop(socket);
        closing.cancel();
        let finished = async { while connections.join_next().await.is_some() {} };
        if timeout(service.load.shutdown_timeout, finished).await.is_err() {
            tracing::warn!(
                connections = connections.len(),
                "cutting off the requests that outlasted --shutdown-timeout"
            );
            connections.shutdown().await;
        }
    }
}

/// Counts a connection as open for as long as it lives.
struct Open(Arc<Service>);

impl Open {
    fn new(service: Arc<Service>) -> Self {
        service.metrics.connections.inc();
        Self(service)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.metrics.connections.dec();
    }
}
