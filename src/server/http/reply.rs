//! The parts of a successful reply.

use std::convert::Infallible;

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue};
use axum::response::{IntoResponse, IntoResponseParts, Response, ResponseParts};
use bytes::Bytes;
use serde::Serialize;

use crate::error::{Error, Result};

pub const REVISION: HeaderName = HeaderName::from_static("zonekeeper-revision");
pub const SEED: HeaderName = HeaderName::from_static("zonekeeper-seed");
pub const COMPLETE: HeaderName = HeaderName::from_static("zonekeeper-complete");

/// A JSON reply, already encoded, so that a large one can be made inside a job.
pub struct Json(pub Bytes);

impl Json {
    pub fn of(value: &impl Serialize) -> Result<Self> {
        let encoded = serde_json::to_vec(value);
        Ok(Self(encoded.map_err(Error::internal)?.into()))
    }

    /// Adds `warnings` to this JSON object, if there are any.
    pub fn with_warnings(self, warnings: &[String]) -> Self {
        match self.0.strip_suffix(b"}") {
            Some(members) if !warnings.is_empty() => Self([members, &warnings_member(warnings), b"}"].concat().into()),
            _ => self,
        }
    }
}

/// The text that adds `warnings` after the last member of a JSON object. It is empty if there are none.
pub fn warnings_member(warnings: &[String]) -> Vec<u8> {
    if warnings.is_empty() {
        return Vec::new();
    }
    format!(r#","warnings":{}"#, serde_json::json!(warnings)).into_bytes()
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

/// The `Zonekeeper-Revision` header that the reply to every write carries: `(status, Revision(n), json)`.
pub struct Revision(pub u64);

impl IntoResponseParts for Revision {
    type Error = Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Infallible> {
        parts.headers_mut().insert(REVISION, self.0.into());
        Ok(parts)
    }
}
