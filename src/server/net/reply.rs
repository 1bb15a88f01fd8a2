//! The parts of a successful reply.

use std::borrow::Cow;

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;

use crate::api::reply::Headers;
use crate::error::{Error, Result};

/// A JSON reply, already encoded.
pub struct Json(pub Bytes);

impl Json {
    pub fn of(value: &impl Serialize) -> Result<Self> {
        let encoded = serde_json::to_vec(value);
        Ok(Self(encoded.map_err(Error::internal)?.into()))
    }
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        typed("application/json", self.0)
    }
}

/// A 200 with this `Content-Type`.
#[inline(always)]
pub fn typed(content_type: &'static str, body: impl Into<axum::body::Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// The parts of an operation's reply, as HTTP has them.
pub fn response(status: u16, headers: Headers, body: axum::body::Body) -> Result<Response> {
    let mut response = Response::new(body);
    *response.status_mut() = StatusCode::from_u16(status).map_err(Error::internal)?;
    for (name, value) in headers.into_pairs() {
        let value = match value {
            Cow::Borrowed(text) => HeaderValue::from_static(text),
            Cow::Owned(text) => text.try_into().map_err(Error::internal)?,
        };
        response.headers_mut().insert(HeaderName::from_static(name), value);
    }
    Ok(response)
}
