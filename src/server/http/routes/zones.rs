//! The zones themselves: creating, reading, changing and deleting them.

mod change;
mod create;
mod delete;
mod list;
pub(super) mod precondition;
mod read;

use axum::http::HeaderName;
use axum::http::header::{ETAG, LOCATION};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::server::http::declare::Routes;
use crate::zone::{WorldName, Zone};

pub fn router() -> Routes {
    Routes::new()
        .read(routes!(list::list_zones))
        .write(routes!(create::create_zones, delete::delete_zones))
        .read(routes!(read::get_zone))
        .write(routes!(change::put_zone, change::patch_zone, delete::delete_zone))
        .read(routes!(read::get_mesh))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WorldParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

fn etag(zone: &Zone) -> [(HeaderName, String); 1] {
    [(ETAG, format!("\"{}\"", zone.revision()))]
}

fn location(zone: &Zone) -> [(HeaderName, String); 1] {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b':');
    let [id, world] = [zone.id().as_str(), zone.world().as_str()].map(|name| utf8_percent_encode(name, ESCAPED));
    let is_default = zone.world().as_str() == WorldName::DEFAULT;
    [(LOCATION, if is_default { format!("/zones/{id}") } else { format!("/zones/{id}?world={world}") })]
}

fn example_definition() -> Value {
    json!({
        "id": "pond",
        "polygon": [[0, 0], [10, 0], [10, 10], [0, 10]],
        "holes": [[[4, 4], [6, 4], [6, 6], [4, 6]]],
        "tags": ["water"],
    })
}

fn example_summary() -> Value {
    json!({
        "id": "pond", "name": "", "world": "default", "plane": "xy", "tags": ["water"], "priority": 0, "properties": {},
        "area": 96.0, "bounds": {"min": {"x": 0.0, "y": 0.0}, "max": {"x": 10.0, "y": 10.0}},
        "vertex_count": 8, "triangle_count": 8, "revision": 1, "warnings": [],
    })
}
