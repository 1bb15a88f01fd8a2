//! The zones themselves: creating, reading, changing and deleting them.

#[cfg(feature = "server")]
mod create;
#[cfg(feature = "server")]
mod delete;
mod entity_tag;
mod list;
mod mesh;
#[cfg(feature = "server")]
mod patch;
pub(super) mod precondition;
#[cfg(feature = "server")]
mod put;
mod read;

use std::sync::Arc;

use axum::http::header::LOCATION;
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::routes;

#[cfg(feature = "server")]
use self::entity_tag::EntityTag;
use crate::atlas::{Atlas, World};
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::composed::Measurements;
use crate::server::http::declare::Routes;
use crate::server::http::reply::{Json, Revision};
#[cfg(feature = "server")]
use crate::server::store::Written;
use crate::zone::{WorldName, Zone};

#[cfg(feature = "server")]
pub fn router() -> Routes {
    let on_many = routes!(create::create_zones, patch::patch_zones, delete::delete_zones);
    reads().write(on_many).write(routes!(put::put_zone, patch::patch_zone, delete::delete_zone))
}

/// The routes that a mirror has too.
pub fn reads() -> Routes {
    Routes::new().read(routes!(list::list_zones)).read(routes!(read::get_zone)).read(routes!(mesh::get_mesh))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WorldParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

fn location(world: &World, zone: &Zone) -> [(HeaderName, String); 1] {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b':');
    let is_default = world.name() == WorldName::DEFAULT;
    let [id, world] = [zone.id().as_str(), world.name().as_str()].map(|name| utf8_percent_encode(name, ESCAPED));
    [(LOCATION, if is_default { format!("/zones/{id}") } else { format!("/zones/{id}?world={world}") })]
}

/// A zone with its world, which its revision and its summary depend on.
fn find<'a>(atlas: &'a Atlas, world: &str, id: &str) -> Result<(&'a World, &'a Arc<Zone>)> {
    Ok((atlas.world_or_empty(world), atlas.zone(world, id)?))
}

/// The reply to a write of one zone: the summary of what the store now holds under that name.
#[cfg(feature = "server")]
async fn written_zone(app: &App, written: &Written, world: &str, id: &str) -> Result<Response> {
    let is_new = written.before.get(world, id).is_none();
    let (world, zone) = find(&written.after, world, id)?;
    let (status, location) =
        if is_new { (StatusCode::CREATED, Some(location(world, zone))) } else { (StatusCode::OK, None) };
    let mut composed = Measurements::after_write(app, false);
    composed.add(app, world, zone).await?;
    let summary = Json::of(&composed.summary(world, zone))?;
    Ok((status, Revision(written.revision), EntityTag::of(world, zone).header(), location, summary).into_response())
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
