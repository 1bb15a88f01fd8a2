//! The error reply of every layer: RFC 9457's `application/problem+json`.

use axum::http::header::{ACCEPT_ENCODING, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};

use super::reply::typed;
use crate::api::reply::{PROBLEM_JSON, problem};
use crate::error::Error;

const RETRY_SECONDS: &str = "1";

fn status(error: &Error) -> StatusCode {
    StatusCode::from_u16(error.code.status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

/// The header that HTTP wants with this status.
fn advice(error: &Error) -> Option<(axum::http::HeaderName, &'static str)> {
    match status(error) {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
        StatusCode::UNSUPPORTED_MEDIA_TYPE => Some((ACCEPT_ENCODING, "gzip")),
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, RETRY_SECONDS)),
        _ => None,
    }
}

/// The error goes along as an extension, for the metrics and the log.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = typed(PROBLEM_JSON, problem(&self));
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
    let body = problem(error);
    let advice = advice(error).map(|(name, value)| format!("{name}: {value}\r\n")).unwrap_or_default();
    format!(
        "HTTP/1.1 {}\r\ncontent-type: {PROBLEM_JSON}\r\ncontent-length: {}\r\nconnection: close\r\n{advice}\r\n{body}",
        status(error),
        body.len()
    )
}

pub fn panicked() -> Error {
    Error::internal("zonekeeper has a bug that this request met; its log says where. Please report it")
}
