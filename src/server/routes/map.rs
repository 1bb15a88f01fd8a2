//! The map: a page that shows and edits zones through the public routes.

use axum::response::Response;
use axum::routing::get;
use rust_embed::RustEmbed;
use utoipa_axum::routes;

use super::declare::Routes;
use super::extract::PathId;
use super::page;
use crate::error::Result;

#[derive(RustEmbed)]
#[folder = "web/map"]
struct MapFiles;

pub fn router() -> Routes {
    Routes::new().public(routes!(get_map)).page_files("/map/{file}", get(get_file))
}

/// A live map of the zones
#[utoipa::path(get, path = "/", tag = "operation", responses(
    (status = 200, description = "It works offline, and asks for a key if one is needed.", content_type = "text/html",
        example = "<!doctype html>")
))]
async fn get_map() -> Result<Response> {
    page::serve::<MapFiles>("index.html")
}

async fn get_file(PathId(name): PathId) -> Result<Response> {
    page::serve::<MapFiles>(&name)
}
