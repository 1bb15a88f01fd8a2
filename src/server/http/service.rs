//! What happens to every request, around its handler. It is one function, since a stack of layers costs a fifth of
//! the throughput.

use std::panic::AssertUnwindSafe;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::FutureExt;
use http_body::Body as _;
use tower::ServiceExt;

use super::browser::{self, Browsers};
use super::declare::Endpoint;
use super::keys::{Access, Keys};
use super::memory::Counted;
use super::revision::{self, MIN_REVISION};
use super::route_table::{Route, RouteTable};
use super::{App, deadline, problem};
use crate::error::{Code, Error, Result};

/// A reply up to this size goes straight into the socket's buffer, so it holds no memory worth counting.
const UNCOUNTED_REPLY: u64 = 16 << 10;

pub struct Service {
    pub app: App,
    keys: Keys,
    browsers: Browsers,
    table: RouteTable,
    router: Router,
}

impl Service {
    pub fn new(app: App, keys: Keys, browsers: Browsers, router: Router<App>, endpoints: &[Endpoint]) -> Self {
        Self {
            table: RouteTable::new(endpoints, &app.metrics),
            router: router.with_state(app.clone()),
            app,
            keys,
            browsers,
        }
    }

    pub async fn respond(&self, request: Request) -> Response {
        let started = Instant::now();
        let route = self.table.find(request.method(), request.uri().path());
        let logged =
            tracing::enabled!(tracing::Level::DEBUG).then(|| (request.method().clone(), request.uri().clone()));

        let response = match self.browsers.check(request.headers()) {
            Ok(false) => self.answer(route, request).await,
            Ok(true) => Box::pin(self.answer_with_cors(route, request)).await,
            Err(refusal) => refusal.into_response(),
        };

        let took = started.elapsed();
        let error = response.extensions().get::<Error>();
        route.metrics.record(took, error.map(|error| error.code));
        if let Some(error) = error.filter(|error| error.code == Code::Internal) {
            tracing::error!(route = ?route.metrics.labels(), detail = ?error.detail, "a request failed");
        }
        if let Some((method, uri)) = logged {
            // The query is left out, in case a caller has put a key in it.
            let (status, code) = (response.status().as_u16(), error.map(|error| error.code.label()));
            tracing::debug!(%method, path = ?uri.path(), status, code, micros = took.as_micros() as u64, "request");
        }
        response
    }

    async fn answer_with_cors(&self, route: &Route, request: Request) -> Response {
        let is_preflight = request.method() == axum::http::Method::OPTIONS;
        let headers = browser::cors_headers(request.headers(), is_preflight);
        let mut response = if is_preflight { Response::default() } else { self.answer(route, request).await };
        for (name, value) in &headers {
            response.headers_mut().append(name, value.clone());
        }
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
        if let Some(wanted) = request.headers().get(MIN_REVISION).filter(|_| route.access != Access::Public) {
            Box::pin(revision::wait_for(&self.app.store, revision::parse(wanted)?)).await?;
        }
        let response = match route.shortcut {
            Some(shortcut) if request.method() == axum::http::Method::GET => shortcut.call(&self.app, request).await?,
            _ => self.router.clone().oneshot(request).await.into_response(),
        };
        match response.body().size_hint().exact() {
            Some(length) if length > UNCOUNTED_REPLY => Box::pin(self.counted(route, response)).await,
            _ => Ok(response),
        }
    }

    /// Counts a finished reply against the memory cap until the client has read it.
    async fn counted(&self, route: &Route, response: Response) -> Result<Response> {
        let (parts, body) = response.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await;
        let bytes = bytes.map_err(Error::internal)?;
        let reservation = match route.access {
            // The write has happened, so its caller must hear of it.
            Access::Write => self.app.memory.charge(bytes.len()),
            Access::Read | Access::Public => self.app.reserve(bytes.len())?,
        };
        Ok(Response::from_parts(parts, Bytes::from_owner(Counted::in_reservation(bytes, reservation)).into()))
    }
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
        let service = Service::new(App::in_memory().await, Keys::default(), Browsers::default(), router, &[]);
        let response = service.respond(Request::default()).await;
        assert_eq!(response.status(), 500);
        assert_eq!(response.headers()["content-type"], crate::api::reply::PROBLEM_JSON);
    }
}
