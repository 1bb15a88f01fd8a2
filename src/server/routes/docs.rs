//! The spec, and the page for trying it.

use std::sync::LazyLock;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::response::{Redirect, Response};
use axum::routing::get;
use rust_embed::RustEmbed;
use utoipa_axum::routes;

use super::declare::Routes;
use super::extract::PathId;
use super::page;
use crate::error::Result;
use crate::server::net::reply::typed;

#[derive(RustEmbed)]
#[folder = "web/docs"]
struct DocsFiles;

pub fn router() -> Routes {
    Routes::new()
        .public(routes!(get_spec))
        .public(routes!(get_docs))
        // The page's links are relative to `/docs`, and so is this one, for a proxy that adds a prefix.
        .page_files("/docs/", get(async || Redirect::permanent("../docs")))
        .page_files("/docs/{file}", get(get_file))
}

/// This document
#[utoipa::path(get, path = "/openapi.yaml", tag = "operation", responses(
    (status = 200, description = "OpenAPI 3.1.", content(
        ("application/yaml", example = "openapi: 3.1.0\n"), ("text/plain", example = "openapi: 3.1.0\n")))
))]
async fn get_spec(headers: HeaderMap) -> Response {
    static YAML: LazyLock<String> = LazyLock::new(|| yaml_serde::to_string(&super::document()).unwrap_or_default());
    // Some generated clients can read no other kind of text.
    let wants_text = headers.get(ACCEPT).is_some_and(|kind| kind == "text/plain");
    typed(if wants_text { "text/plain" } else { "application/yaml" }, YAML.as_str())
}

/// A page for trying the API
#[utoipa::path(get, path = "/docs", tag = "operation", responses(
    (status = 200, description = "It works offline.", content_type = "text/html", example = "<!doctype html>")
))]
async fn get_docs() -> Result<Response> {
    page::serve::<DocsFiles>("index.html")
}

async fn get_file(PathId(name): PathId) -> Result<Response> {
    static JSON: LazyLock<String> = LazyLock::new(|| super::document().to_string());
    if name == "openapi.json" { Ok(typed("application/json", JSON.as_str())) } else { page::serve::<DocsFiles>(&name) }
}
