//! The accept loop, with its cap on connections, and the orderly stop.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::service::Service;
use super::{App, Browsers, Keys, connection, routes};
use crate::error::{Code, Error};

/// How many connections past the cap are told so at once. Any more are just closed.
const MAX_REFUSING: usize = 256;

/// A failed accept, for want of file descriptors say, would fail again at once.
pub(super) const ACCEPT_PAUSE: Duration = Duration::from_millis(20);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

/// Serves the connections that are `waiting`, and new ones, until `stop` is cancelled and the requests in flight have
/// finished, or run out of time.
pub async fn serve(
    listener: TcpListener,
    waiting: Vec<TcpStream>,
    app: App,
    keys: Keys,
    browsers: Browsers,
    stop: CancellationToken,
) {
    let (router, endpoints) = routes::router();
    let mut connections = Connections {
        service: Arc::new(Service::new(app.clone(), keys, browsers, router, &endpoints)),
        tasks: JoinSet::new(),
        refusing: Arc::new(Semaphore::new(MAX_REFUSING)),
        closing: CancellationToken::new(),
        warned: None,
    };
    waiting.into_iter().for_each(|stream| connections.admit(stream));
    let mut stopped = pin!(async {
        stop.cancelled().await;
        tracing::info!("stopping");
        app.stopping.cancel();
        sleep(app.load.shutdown_delay).await;
    });
    loop {
        tokio::select! {
            biased;
            () = stopped.as_mut() => break,
            Some(_) = connections.tasks.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => connections.admit(stream),
                Err(cause) => connections.recover(cause).await,
            },
        }
    }
    drop(listener);
    connections.close().await;
}

struct Connections {
    service: Arc<Service>,
    tasks: JoinSet<()>,
    refusing: Arc<Semaphore>,
    closing: CancellationToken,
    warned: Option<Instant>,
}

impl Connections {
    fn admit(&mut self, stream: TcpStream) {
        let app = &self.service.app;
        let max = app.load.max_connections.get();
        // This fails only on a connection that is already dead, which its first read finds out.
        let _ = stream.set_nodelay(true);
        if app.metrics.connections.load(Relaxed) < max {
            let (open, closing) = (Open::new(self.service.clone()), self.closing.child_token());
            self.tasks.spawn(async move { connection::serve(stream, &open.0, closing).await });
        } else if let Ok(place) = self.refusing.clone().try_acquire_owned() {
            let app = app.clone();
            self.tasks.spawn(async move {
                let detail = format!("the server has {max} connections already; retry, or raise --max-connections");
                connection::refuse(stream, &app, &Error::new(Code::Overloaded, detail)).await;
                drop(place);
            });
        } else {
            app.metrics.record_refused_connection(Code::Overloaded);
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

    async fn close(mut self) {
        self.closing.cancel();
        let finished = async { while self.tasks.join_next().await.is_some() {} };
        if timeout(self.service.app.load.shutdown_timeout, finished).await.is_err() {
            tracing::warn!(
                connections = self.tasks.len(),
                "cutting off the requests that outlasted --shutdown-timeout"
            );
            self.tasks.shutdown().await;
        }
    }
}

/// Counts a connection as open for as long as it lives.
struct Open(Arc<Service>);

impl Open {
    fn new(service: Arc<Service>) -> Self {
        service.app.metrics.connections.fetch_add(1, Relaxed);
        Self(service)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.app.metrics.connections.fetch_sub(1, Relaxed);
    }
}
