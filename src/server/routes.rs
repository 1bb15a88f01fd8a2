//! Every route: the operations of `api`, and those that only a server has, which are the files here.
//!
//! Each of those is added to [`Routes`] as `public` or `read`.

mod changes;
pub mod declare;
mod docs;
mod events;
mod extract;
mod map;
mod monitoring;
mod page;

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Request;
use axum::http::{Method, Uri};
use axum::response::Response;
use serde_json::Value;

use self::declare::{Endpoint, Routes};
pub use self::monitoring::HEALTH;
use super::app::App;
use super::openapi;
use crate::api::operations;
use crate::api::route::Route;
use crate::error::{Code, Error, Result};

static OPERATIONS: LazyLock<Vec<Route>> = LazyLock::new(operations::all);

/// Every route, and who may call each.
pub fn router() -> (Router<App>, Vec<Endpoint>) {
    let (router, _, endpoints) = all().into_parts();
    (router.fallback(no_such_route).method_not_allowed_fallback(no_such_method), endpoints)
}

/// The OpenAPI document that describes them.
fn document() -> Value {
    let (_, declared, endpoints) = all().into_parts();
    openapi::complete(&declared, &endpoints)
}

fn all() -> Routes {
    let resources = [changes::router(), docs::router(), events::router(), map::router(), monitoring::router()];
    resources.into_iter().fold(OPERATIONS.iter().fold(Routes::new(), Routes::operation), Routes::merge)
}

async fn no_such_route(uri: Uri) -> Error {
    Error::new(Code::NotFound, format!("no route {:?}; /docs lists them", uri.path()))
}

async fn no_such_method(method: Method, uri: Uri) -> Error {
    Error::new(Code::MethodNotAllowed, format!("{:?} does not take {method}; see the Allow header", uri.path()))
}

/// An operation that has no body, and so is called directly, without the router's allocations.
#[derive(Clone, Copy)]
pub struct Shortcut(&'static Route);

impl Shortcut {
    pub fn of(method: &str, pattern: &str) -> Option<Self> {
        OPERATIONS.iter().find(|route| method == "GET" && route.method == method && route.pattern == pattern).map(Self)
    }

    pub fn call(self, app: &App, request: Request) -> impl Future<Output = Result<Response>> {
        app.answer(self.0, request)
    }
}
