//! The list of routes: one file per resource, each with a `router()`.
//!
//! A handler extracts, calls one function, and shapes the reply.
//! `spec` gives every 4xx its schema, and adds the refusals that any route can meet. Each route is added to
//! [`Routes`] as `public`, `read` or `write`. A query struct derives `IntoParams`, with `#[into_params(parameter_in = Query)]`.

mod changes;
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

pub use self::operation::HEALTH;
use super::declare::{Endpoint, Routes};
use super::extract::{Params, PathId};
use super::{App, spec};
use crate::error::{Code, Error, Result};

/// Every route, and who may call each.
pub fn router() -> (Router<App>, Vec<Endpoint>) {
    let (router, _, endpoints) = all().into_parts();
    (router.fallback(no_such_route).method_not_allowed_fallback(no_such_method), endpoints)
}

/// The OpenAPI document that describes them.
fn document() -> Value {
    let (_, declared, endpoints) = all().into_parts();
    spec::complete(&declared, &endpoints)
}

fn all() -> Routes {
    let resources = [
        changes::router(),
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
    resources.into_iter().fold(Routes::new(), Routes::merge)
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
