//! The files of the built-in pages, served under a policy that lets them load nothing from elsewhere.

use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::response::Response;

use super::reply::typed;
use crate::error::{Code, Error, Result};
use crate::input::quoted;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// A table of names and contents, built into the binary from a folder of `web/`.
macro_rules! page_files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $folder, "/", $name)))),*]
    };
}
pub(super) use page_files;

pub fn serve(files: &[(&str, &'static str)], name: &str) -> Result<Response> {
    let file = files.iter().find(|(known, _)| *known == name);
    let (_, text) = file.ok_or_else(|| Error::new(Code::NotFound, format!("the page has no file {}", quoted(name))))?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/json",
    };
    let mut response = typed(content_type, *text);
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}
