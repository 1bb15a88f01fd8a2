//! The time before the zones are loaded, when health probes are answered and every other request waits.

use axum::extract::Request;
use axum::http::Method;
use axum::response::{IntoResponse, Response};

use super::reply::Json;
use crate::error::{Code, Error, Result};
use crate::server::routes::HEALTH;

/// The reply to `/health` or `/ready` while the zones load. `None` for any other request.
pub fn answer_probe(request: &Request) -> Option<Result<Response>> {
    match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/health") => Some(Json::of(&HEALTH).map(IntoResponse::into_response)),
        (&Method::GET | &Method::HEAD, "/ready") => {
            Some(Err(Error::new(Code::NotReady, "the server is still loading its zones")))
        }
        _ => None,
    }
}
