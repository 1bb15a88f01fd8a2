//! The peer for requests a second: axum answering a constant, with the allocator and runtime that suit one core best.

use axum::Router;
use axum::routing::get;
use axum::serve::ListenerExt;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let address = std::env::args().nth(1).unwrap_or_default();
    let listener = tokio::net::TcpListener::bind(address).await?.tap_io(|stream| drop(stream.set_nodelay(true)));
    let router = ["/ready", "/zones/zone/contains", "/zones/zone/sample"]
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, get(async || "true")));
    Ok(axum::serve(listener, router).await?)
}
