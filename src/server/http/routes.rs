//! The list of routes: one file per resource, each with a `router()`.
//!
//! A handler extracts, calls one function, and shapes the reply.
//! `spec` gives every 4xx its schema, and adds the refusals that any route can meet. A route needs a key unless it
//! declares `security(())`. A query struct derives `IntoParams`, with `#[into_params(parameter_in = Query)]`.

mod contains;
mod docs;
mod events;
mod files;
mod map;
mod movement;
mod operation;
mod sample;
mod tracking;
mod worlds;
mod zones;

use axum::Router;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use utoipa_axum::router::OpenApiRouter;

use super::extract::{Params, PathId};
use super::{App, spec};
use crate::error::{Code, Error, Result};

/// The `POST` routes that change nothing, which a read key may call.
pub const POST_QUERIES: &[&str] = &[
    "/locate",
    "/sample",
    "/transitions",
    "/zones/{id}/contains",
    "/zones/{id}/nearest",
    "/zones/{id}/path",
    "/zones/{id}/raycast",
    "/zones/{id}/sample",
    "/zones/{id}/wander",
];

/// The scripts and styles of the built-in pages. They need no key, and are not in the spec.
pub const PAGE_FILES: &[&str] = &["/docs/{file}", "/map/{file}"];

/// Every route, and the spec that describes them.
pub fn all() -> (Router<App>, Value) {
    let resources = [
        contains::router(),
        docs::router(),
        events::router(),
        movement::router(),
        map::router(),
        files::router(),
        operation::router(),
        tracking::router(),
        sample::router(),
        worlds::router(),
        zones::router(),
    ];
    let (router, declared) =
        resources.into_iter().fold(OpenApiRouter::default(), OpenApiRouter::merge).split_for_parts();
    (router.fallback(no_such_route).method_not_allowed_fallback(no_such_method), spec::complete(&declared))
}

async fn no_such_route(uri: Uri) -> Error {
    Error::new(Code::NotFound, format!("no route {:?}; /docs lists them", uri.path()))
}

async fn no_such_method(method: Method, uri: Uri) -> Error {
    Error::new(Code::MethodNotAllowed, format!("{:?} does not take {method}; see the Allow header", uri.path()))
}

/// The routes that games call most, whose handlers are called directly, without the router's allocations.
#[derive(Clone, Copy)]
pub enum Shortcut {
    Contains,
    Sample,
}

impl Shortcut {
    pub fn of(method: &str, pattern: &str) -> Option<Self> {
        match (method, pattern) {
            ("GET", "/zones/{id}/contains") => Some(Self::Contains),
            ("GET", "/zones/{id}/sample") => Some(Self::Sample),
            _ => None,
        }
    }

    pub async fn call(self, app: &App, uri: Uri) -> Result<Response> {
        let id = PathId::borrowed(&uri)?;
        match self {
            Self::Contains => Ok(contains::answer(app, &id, Params::of(&uri)?.0).await?.into_response()),
            Self::Sample => sample::answer(app, &id, Params::of(&uri)?.0).await,
        }
    }
}
