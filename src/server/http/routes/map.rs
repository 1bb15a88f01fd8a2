//! The map: a page that shows and edits zones through the public routes.

use axum::response::Response;
use axum::routing::get;
use utoipa_axum::routes;

use crate::error::Result;
use crate::server::http::declare::Routes;
use crate::server::http::extract::PathId;
use crate::server::http::page::{self, page_files};

const FILES: &[(&str, &str)] = page_files!("map":
    "api.js", "camera.js", "chosen.js", "compose.js", "controls.css", "curl.js", "definition.js", "dom.js",
    "edits.js", "empty.js", "events.js", "field.js", "form-dialog.js", "herd.js", "hole.js", "icon.svg", "icons.js",
    "import-options.js", "import-summary.js", "importer.js", "index.html", "inputs.js", "inspector.js",
    "json-text.js", "key.js", "keyboard.js", "layout.css", "link.js", "main.js", "new-zone.js", "notice.js",
    "obstacles.js", "paint-animal.js", "paint-base.js", "paint-grid.js", "paint-labels.js", "paint-rings.js",
    "palette.js", "panels.css", "pen.js", "plane.js", "play.js", "pointer.js", "question.js", "samples.js",
    "shape.js", "sidebar.js", "stage.js", "state.js", "status.js", "sync.js", "tabs.js", "tool-compose.js",
    "tool-draw.js", "tool-edit.js", "tool-path.js", "tool-probe.js", "tool-select.js", "toolbar.js", "transform.js",
    "triangles.js", "vertex.js", "view.js", "worlds.js", "writes.js", "zone.js",
);

pub fn router() -> Routes {
    Routes::new().public(routes!(get_map)).page_files("/map/{file}", get(get_file))
}

/// A live map of the zones
#[utoipa::path(get, path = "/", tag = "operation", responses(
    (status = 200, description = "It works offline, and asks for a key if one is needed.", content_type = "text/html",
        example = "<!doctype html>")
))]
async fn get_map() -> Result<Response> {
    page::serve(FILES, "index.html")
}

async fn get_file(PathId(name): PathId) -> Result<Response> {
    page::serve(FILES, &name)
}
