//! What happens to every request, around its handler. It is one function, since a stack of layers costs a fifth of
//! the throughput.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::header::VARY;
use axum::http::{HeaderValue, Method};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::FutureExt;
use http_body::Body as _;
use tokio::sync::SetOnce;
use tower::{Layer, ServiceExt};

use super::browser::{Browsers, Caller};
use super::keys::{Access, Keys};
use super::revision::MIN_REVISION;
use super::route_table::{Route, RouteTable};
use super::{browser, compressed, problem, revision, starting};
use crate::error::{Code, Error, Result};
use crate::server::app::App;
use crate::server::flags::LoadFlags;
use crate::server::metrics::Metrics;
use crate::server::routes;
use crate::server::routes::declare::Endpoint;
use crate::server::schedule::deadline;
use crate::server::schedule::memory::Counted;

/// A reply up to this size goes straight into the socket's buffer, so it holds no memory worth counting.
const UNCOUNTED_REPLY: u64 = 16 << 10;

/// It exists before the zones are loaded, so that probes are answered meanwhile.
pub struct Service {
    pub load: LoadFlags,
    pub metrics: Metrics,
    keys: Keys,
    browsers: Browsers,
    table: RouteTable,
    /// The routes, which [`Self::open`] joins to their state.
    routes: Router<App>,
    loaded: SetOnce<Loaded>,
}

struct Loaded {
    app: App,
    router: Router,
}

impl Service {
    pub fn new(load: LoadFlags, keys: Keys, browsers: Browsers) -> Self {
        let (routes, endpoints) = routes::router();
        Self::with_routes(load, keys, browsers, routes, &endpoints)
    }

    fn with_routes(load: LoadFlags, keys: Keys, browsers: Browsers, routes: Router<App>, all: &[Endpoint]) -> Self {
        let table = RouteTable::new(all);
        Self { load, metrics: Metrics::default(), keys, browsers, table, routes, loaded: SetOnce::new() }
    }

    /// Lets requests through to `app`, those that have waited for it included. Only the first call counts.
    pub fn open(&self, app: App) {
        let router = self.routes.clone().with_state(app.clone());
        let _ = self.loaded.set(Loaded { app, router });
    }

    pub fn is_at_connection_cap(&self) -> bool {
        usize::try_from(self.metrics.connections.get()).is_ok_and(|open| open >= self.load.max_connections.get())
    }

    pub async fn respond(&self, request: Request) -> Response {
        let started = Instant::now();
        let route = self.table.find(request.method(), request.uri().path());
        let logged =
            tracing::enabled!(tracing::Level::DEBUG).then(|| (request.method().clone(), request.uri().clone()));

        let mut response = match self.browsers.check(&request) {
            Ok(Caller::Direct) => self.answer(route, request).await,
            Ok(Caller::AllowedOrigin) => Box::pin(self.answer_with_cors(route, request)).await,
            Err(refusal) => refusal.into_response(),
        };
        if !self.browsers.allowed_origins.is_empty() {
            // A cache must not give a reply that has no CORS headers to a page that needs them.
            response.headers_mut().entry(VARY).or_insert(HeaderValue::from_static("origin"));
        }

        let took = started.elapsed();
        let error = response.extensions().get::<Error>();
        self.metrics.record_request(&route.labels, took, error.map(|error| error.code));
        if let Some(error) = error.filter(|error| error.code == Code::Internal) {
            tracing::error!(route = ?route.labels, detail = ?error.detail, "a request failed");
        }
        if let Some((method, uri)) = logged {
            // The query is left out, in case a caller has put a key in it.
            let (status, code) = (response.status().as_u16(), error.map(|error| error.code.label()));
            tracing::debug!(%method, path = ?uri.path(), status, code, micros = took.as_micros() as u64, "request");
        }
        response
    }

    async fn answer_with_cors(&self, route: &Route, request: Request) -> Response {
        let answer = tower::service_fn(|request| self.answer(route, request).map(Ok::<_, Infallible>));
        let Ok(response) = browser::cors().layer(answer).oneshot(request).await;
        response
    }

    async fn answer(&self, route: &Route, request: Request) -> Response {
        match AssertUnwindSafe(deadline::scope(self.handle(route, request))).catch_unwind().await {
            Ok(Ok(response)) => response,
            Ok(Err(refusal)) => refusal.into_response(),
            Err(_) => problem::panicked().into_response(),
        }
    }

    /// Its rare waits are boxed, since every request pays to move the whole future.
    async fn handle(&self, route: &Route, request: Request) -> Result<Response> {
        self.keys.check(request.headers(), route.access)?;
        let Loaded { app, router } = match self.loaded.get() {
            Some(loaded) => loaded,
            None => match starting::answer_probe(&request) {
                Some(reply) => return reply,
                None => Box::pin(self.loaded.wait()).await,
            },
        };
        if let Some(wanted) = request.headers().get(MIN_REVISION).filter(|_| route.access != Access::Public) {
            Box::pin(revision::wait_for(&app.store, revision::parse(wanted)?)).await?;
        }
        let response = match route.shortcut {
            Some(shortcut) if request.method() == Method::GET => shortcut.call(app, request).await?,
            _ => router.clone().oneshot(compressed::decoded(request)?).await.into_response(),
        };
        match response.body().size_hint().exact() {
            Some(length) if length > UNCOUNTED_REPLY => Box::pin(counted(app, route, response)).await,
            _ => Ok(response),
        }
    }
}

/// Counts a finished reply against the memory cap until the client has read it.
async fn counted(app: &App, route: &Route, response: Response) -> Result<Response> {
    let (parts, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await;
    let bytes = bytes.map_err(Error::internal)?;
    let reservation = match route.access {
        // The write has happened, so its caller must hear of it.
        Access::Write => app.memory.charge(bytes.len()),
        Access::Read | Access::Public => app.reserve(bytes.len())?,
    };
    Ok(Response::from_parts(parts, Bytes::from_owner(Counted::in_reservation(bytes, reservation)).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_handler_that_panics_gives_a_500_problem() {
        async fn faulty() {
            panic!("on purpose")
        }
        let router = Router::new().fallback(faulty);
        let service = Service::with_routes(LoadFlags::parse(&[]), Keys::default(), Browsers::default(), router, &[]);
        service.open(App::in_memory().await);
        let request = Request::get("/").header("Host", "localhost").body(Default::default()).unwrap();
        let response = service.respond(request).await;
        assert_eq!(response.status(), 500);
        assert_eq!(response.headers()["content-type"], crate::api::reply::PROBLEM_JSON);
    }
}
