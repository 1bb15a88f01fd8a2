//! The error reply of every layer: RFC 9457's `application/problem+json`.

use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::reply::typed;
use crate::error::Error;

pub const CONTENT_TYPE: &str = "application/problem+json";

const RETRY_SECONDS: &str = "1";

/// Why a request was refused. A 4xx changes nothing; after a 503, a write may or may not have happened, wholly.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "status": 404, "title": "Not Found", "code": "zone_not_found", "detail": "no zone \"pnod\"; did you mean \"pond\"?"
})))]
pub struct Problem<'a> {
    /// The HTTP status.
    status: u16,
    /// The name of that status.
    title: &'a str,
    /// The kind of error, for a program to act on. Later releases may add codes.
    code: &'a str,
    /// What is wrong and how to mend it, for a person to read.
    detail: &'a str,
    /// The path of the input at fault, such as `holes[0]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    field: Option<&'a str>,
}

fn status(error: &Error) -> StatusCode {
    StatusCode::from_u16(error.code.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

fn encode(error: &Error) -> String {
    let problem = Problem {
        status: error.code.status(),
        title: status(error).canonical_reason().unwrap_or_default(),
        code: error.code.label(),
        detail: &error.detail,
        field: error.field.as_deref(),
    };
    serde_json::to_string(&problem).unwrap_or_default()
}

/// The header that HTTP wants with this status.
fn advice(error: &Error) -> Option<(axum::http::HeaderName, &'static str)> {
    match status(error) {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, RETRY_SECONDS)),
        _ => None,
    }
}

/// The error goes along as an extension, for the metrics and the log.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = typed(CONTENT_TYPE, encode(&self));
        *response.status_mut() = status(&self);
        if let Some((name, value)) = advice(&self) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response.extensions_mut().insert(self);
        response
    }
}

/// The whole of a last reply as it goes on the wire, for a connection on which no request could be read.
pub fn on_the_wire(error: &Error) -> String {
    let body = encode(error);
    let advice = advice(error).map(|(name, value)| format!("{name}: {value}\r\n")).unwrap_or_default();
    format!(
        "HTTP/1.1 {}\r\ncontent-type: {CONTENT_TYPE}\r\ncontent-length: {}\r\nconnection: close\r\n{advice}\r\n{body}",
        status(error),
        body.len()
    )
}

pub fn panicked() -> Error {
    Error::internal("zonekeeper has a bug that this request met; its log says where. Please report it")
}
