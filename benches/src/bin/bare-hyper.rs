//! The peer for requests a second: hyper answering a constant, which is the least that our own stack could do.
//!
//! The allocator, the runtime and the connections are set up as `zonekeeper serve` sets them up on one core.

use std::convert::Infallible;

use http_body_util::Full;
use hyper::Response;
use hyper::body::Bytes;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TASKS_BETWEEN_POLLS: u32 = 7;

fn main() -> anyhow::Result<()> {
    let address = std::env::args().nth(1).unwrap_or_default();
    let runtime =
        tokio::runtime::Builder::new_current_thread().event_interval(TASKS_BETWEEN_POLLS).enable_io().build()?;
    runtime.block_on(serve(&address))
}

async fn serve(address: &str) -> anyhow::Result<()> {
    let listener = TcpListener::bind(address).await?;
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let respond = service_fn(async |_| Ok::<_, Infallible>(Response::new(Full::new(Bytes::from_static(b"true")))));
        tokio::spawn(http1::Builder::new().header_read_timeout(None).serve_connection(TokioIo::new(stream), respond));
    }
}
