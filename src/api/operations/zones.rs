//! The zones themselves: creating, reading, changing and deleting them.

mod create;
mod delete;
mod edit;
mod list;
mod mesh;
mod patch;
mod put;
mod read;

use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::api::plan::Report;
use crate::api::reply::{EntityTag, Reply};
use crate::api::route::Route;
use crate::atlas::{Atlas, World};
use crate::error::Result;
use crate::zone::{WorldName, Zone, ZoneId};

pub fn reads() -> Vec<Route> {
    [list::routes(), read::routes(), mesh::routes()].concat()
}

pub fn writes() -> Vec<Route> {
    [create::routes(), put::routes(), patch::routes(), edit::routes(), delete::routes()].concat()
}

/// A zone with its world, which its revision and its summary depend on.
fn find<'a>(atlas: &'a Atlas, world: &str, id: &str) -> Result<(&'a World, &'a Arc<Zone>)> {
    Ok((atlas.world_or_empty(world), atlas.zone(world, id)?))
}

/// The reply to a write of one zone: the summary of what the store then holds under that name.
fn report_on_one((world, id): (WorldName, ZoneId)) -> Report {
    let described = vec![(world.clone(), id.clone())];
    let report = Report::new(move |written, summaries| {
        let is_new = written.before.get(world.as_str(), id.as_str()).is_none();
        let (world, zone) = find(&written.after, world.as_str(), id.as_str())?;
        let mut reply = Reply::json(&summaries.of(world, zone))?.with_tag(EntityTag::of(world, zone));
        if is_new {
            reply.status = 201;
            reply.headers.location = Some(location(world, zone));
        }
        Ok(reply)
    });
    report.describing(described, false)
}

fn location(world: &World, zone: &Zone) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b':');
    let is_default = world.name() == WorldName::DEFAULT;
    let [id, world] = [zone.id().as_str(), world.name().as_str()].map(|name| utf8_percent_encode(name, ESCAPED));
    if is_default { format!("/zones/{id}") } else { format!("/zones/{id}?world={world}") }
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
