//! Request bodies with a `Content-Encoding`. A handler reads the decoded bytes, so its limits apply to those.

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING};
use axum::response::{IntoResponse, Response};
use http_body::Body as _;
use tower::ServiceExt;
use tower_http::decompression::RequestDecompression;

use crate::error::{Code, Error};

pub fn has_coded_body(request: &Request) -> bool {
    !request.body().is_end_stream() && request.headers().contains_key(CONTENT_ENCODING)
}

/// Passes the request to `router`, and decodes its body as that reads it.
pub async fn decode_for(router: &Router, request: Request) -> Response {
    let Ok(response) = RequestDecompression::new(router.clone()).oneshot(request).await;
    if response.status() != StatusCode::UNSUPPORTED_MEDIA_TYPE {
        return response.map(Body::new);
    }
    // The library's refusal has no body.
    let detail = "Content-Encoding may be gzip or identity; leave it out unless the body is compressed";
    ([(ACCEPT_ENCODING, "gzip")], Error::new(Code::UnsupportedEncoding, detail)).into_response()
}
