//! The peer for requests a second: hyper answering a constant, which is the least that our own stack could do.
//!
//! Its arguments are an address and, for a reply other than `true`, how many bytes to send.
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
    let length = std::env::args().nth(2).map(|text| text.parse()).transpose()?;
    let body: &[u8] = length.map_or(b"true", |length| vec![b'7'; length].leak());
    let runtime =
        tokio::runtime::Builder::new_current_thread().event_interval(TASKS_BETWEEN_POLLS).enable_io().build()?;
    runtime.block_on(serve(&address, body))
}

async fn serve(address: &str, body: &'static [u8]) -> anyhow::Result<()> {
    let listener = TcpListener::bind(address).await?;
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let respond =
            service_fn(async move |_| Ok::<_, Infallible>(Response::new(Full::new(Bytes::from_static(body)))));
        tokio::spawn(http1::Builder::new().header_read_timeout(None).serve_connection(TokioIo::new(stream), respond));
    }
}
