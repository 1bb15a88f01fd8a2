//! One connection: its requests, its timeouts, and a close that lets the client read the last reply.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use axum::response::Response;
use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{MissedTickBehavior, timeout};
use tokio_util::sync::CancellationToken;

use super::problem;
use super::service::Service;
use super::socket::{Activity, Socket};
use super::watch::{Timeout, Watch};
use crate::error::{Code, Error};
use crate::server::flags::LoadFlags;

/// The most bytes in a request's line and headers, and so in a connection's buffers.
const MAX_HEAD: usize = 64 << 10;

/// A client that sends nothing for this long has finished, and can read its refusal.
const QUIET: Duration = Duration::from_secs(1);

/// Serves requests until the client goes, a timeout passes, or `closing` is cancelled and the last is answered.
pub async fn serve(mut stream: TcpStream, service: &Service, closing: CancellationToken) {
    let load = &service.load;
    let activity = Arc::<Activity>::default();
    let body_unread = AtomicBool::new(false);
    let refusal = {
        let respond = hyper::service::service_fn(|request| respond(service, &activity, &body_unread, request));
        let socket = TokioIo::new(Socket { stream: &mut stream, activity: &activity });
        let mut connection = pin!(
            http1::Builder::new().header_read_timeout(None).max_buf_size(MAX_HEAD).serve_connection(socket, respond)
        );
        let mut closing = pin!(closing.cancelled());
        let mut watch = Watch::new(load);
        let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + watch.tick, watch.tick);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_closing = false;
        loop {
            tokio::select! {
                biased;
                outcome = connection.as_mut() => break outcome.err().and_then(unreadable),
                () = closing.as_mut(), if !is_closing => {
                    is_closing = true;
                    connection.as_mut().graceful_shutdown();
                }
                _ = ticks.tick() => match watch.check(&activity, service) {
                    None => {}
                    Some(Timeout::Idle) => connection.as_mut().graceful_shutdown(),
                    Some(Timeout::SlowHead) => break Some(slow_head(load)),
                    Some(Timeout::SlowReader) => return,
                },
            }
        }
    };
    match refusal {
        Some(refusal) => refuse(stream, service, &refusal).await,
        None if body_unread.load(Relaxed) => linger(stream, load.body_timeout).await,
        None => {}
    }
}

async fn respond(
    service: &Service,
    activity: &Arc<Activity>,
    body_unread: &AtomicBool,
    request: Request<Incoming>,
) -> Result<Response<Download>, Infallible> {
    activity.reading_head.store(false, Relaxed);
    activity.handling.store(true, Relaxed);
    activity.owes_reply.store(true, Relaxed);
    activity.reply_ended.store(false, Relaxed);
    let finished = (!request.body().is_end_stream()).then(Arc::default);
    let request =
        request.map(|body| finished.clone().map_or_else(Body::empty, |finished| Body::new(Upload { body, finished })));
    let mut response = service.respond(request).await;
    activity.handling.store(false, Relaxed);
    if finished.is_some_and(|finished| !finished.load(Relaxed)) {
        body_unread.store(true, Relaxed);
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    Ok(response.map(|body| Download { body, activity: activity.clone() }))
}

/// A reply's body, which notes when hyper has finished with it.
struct Download {
    body: Body,
    activity: Arc<Activity>,
}

impl http_body::Body for Download {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.body).poll_frame(cx)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        self.activity.reply_ended.store(true, Relaxed);
    }
}

/// A request's body, with a flag that tells whether it was read to its end.
struct Upload {
    body: Incoming,
    finished: Arc<AtomicBool>,
}

impl http_body::Body for Upload {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let poll = Pin::new(&mut self.body).poll_frame(cx);
        self.finished.store(matches!(poll, Poll::Ready(None)), Relaxed);
        poll
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

fn slow_head(load: &LoadFlags) -> Error {
    let timeout = load.header_timeout;
    Error::new(Code::Timeout, format!("the headers did not arrive within {timeout:?}, set by --header-timeout"))
}

/// What to tell a client whose request was not HTTP. Any other failure means that it has gone.
fn unreadable(cause: hyper::Error) -> Option<Error> {
    if cause.is_parse_too_large() {
        let detail = format!("the URL and headers may be {MAX_HEAD} bytes, in 100 lines; send long lists by POST");
        Some(Error::new(Code::TooLarge, detail))
    } else {
        let advice = "speak HTTP/1.1, without TLS, and percent-encode spaces and quotes in the URL";
        cause.is_parse().then(|| Error::new(Code::InvalidRequest, format!("{cause}; {advice}")))
    }
}

/// Ends a connection, on which no request was read, with an error reply.
pub async fn refuse(mut stream: TcpStream, service: &Service, refusal: &Error) {
    service.metrics.record_refused_connection(refusal.code);
    if let Ok(Ok(())) = timeout(QUIET, stream.write_all(problem::on_the_wire(refusal).as_bytes())).await {
        linger(stream, service.load.header_timeout).await;
    }
}

/// Discards what the client still sends. Closing on unread bytes resets the connection, which loses the reply.
async fn linger(mut stream: TcpStream, at_most: Duration) {
    let _ = stream.shutdown().await;
    let mut discarded = vec![0; MAX_HEAD];
    let drain = async { while let Ok(Ok(1..)) = timeout(QUIET, stream.read(&mut discarded)).await {} };
    let _ = timeout(at_most, drain).await;
}
