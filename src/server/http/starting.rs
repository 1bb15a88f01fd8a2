//! The time before the zones are loaded, when health probes are answered and every other request waits.

use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::flags::LoadFlags;
use super::listener::ACCEPT_PAUSE;
use super::{connection, problem, routes};
use crate::error::{Code, Error};

/// Answers `GET /health` and `GET /ready` until `loading` ends. Gives its outcome, and the other connections that came
/// meanwhile, from which nothing has been read.
pub async fn answer_probes_during<T>(
    listener: &TcpListener,
    load: &LoadFlags,
    loading: impl Future<Output = T>,
) -> (T, Vec<TcpStream>) {
    let loaded = CancellationToken::new();
    let mut loading = pin!(loading);
    let mut unsorted = FuturesUnordered::new();
    let mut waiting = Vec::new();
    let outcome = loop {
        let has_room = waiting.len() + unsorted.len() < load.max_connections.get();
        tokio::select! {
            biased;
            outcome = loading.as_mut() => break outcome,
            Some(stream) = unsorted.next() => waiting.extend(stream),
            accepted = listener.accept(), if has_room => match accepted {
                Ok((stream, _)) => unsorted.push(answer_if_probe(stream, &loaded, load.header_timeout)),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            },
        }
    };
    loaded.cancel();
    while let Some(stream) = unsorted.next().await {
        waiting.extend(stream);
    }
    (outcome, waiting)
}

/// Gives the connection back if its first bytes are not a probe's, or if the zones are loaded before they come.
async fn answer_if_probe(stream: TcpStream, loaded: &CancellationToken, patience: Duration) -> Option<TcpStream> {
    let mut start = [0; 16];
    let reply = match loaded.run_until_cancelled(stream.peek(&mut start)).await {
        // The client has gone, as a probe of the port alone does.
        Some(Ok(0) | Err(_)) => return None,
        _ if start.starts_with(b"GET /health ") => {
            let body = serde_json::to_string(&routes::HEALTH).ok()?;
            let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close";
            format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
        }
        _ if start.starts_with(b"GET /ready ") => {
            problem::on_the_wire(&Error::new(Code::NotReady, "the server is still loading its zones"))
        }
        _ => return Some(stream),
    };
    tokio::spawn(async move { connection::close_with(stream, &reply, patience).await });
    None
}
