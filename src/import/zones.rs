//! The service's own JSON: one definition, a list, or `{"zones":[…]}`.
//!
//! The command line sends a level in it too, once it has followed the level's references. That file has a `skipped`
//! list as well, and is then treated in every way as the level itself would have been.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::json;
use super::level::{Collector, Level, TileLayer};
use crate::error::{Error, Result};
use crate::input;
use crate::zone::{Definition, Definitions};

#[derive(Serialize, Deserialize)]
struct Resolved<Zone> {
    zones: Vec<Zone>,
    skipped: Vec<Omission>,
    /// Left out when there is none, since a server from before tile layers refuses the field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tile_layers: Vec<TileLayer>,
}

#[derive(Serialize, Deserialize)]
struct Omission {
    name: Option<String>,
    source_object: Option<String>,
    reason: String,
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    json::parse::<IgnoredAny>(text)?;
    let limits = out.limits;
    let ((definitions, world), skipped) = if input::has_field(text, "skipped") {
        let Resolved::<&RawValue> { zones, skipped, tile_layers } = input::from_json_text(text, "", Some(limits))?;
        tile_layers.into_iter().try_for_each(|layer| out.list_tile_layer(layer))?;
        ((Definitions::Many(zones), None), skipped)
    } else {
        out.be_strict();
        let is_list = text.trim_start().starts_with('[');
        (
            if is_list { (Definitions::Many(json::parse(text)?), None) } else { Definitions::split(text, limits)? },
            Vec::new(),
        )
    };
    definitions.try_map(|json| {
        out.hold(json.len() * 4)?;
        out.add("", None, None, Ok(Definition::from_json(json, Some(limits))?.in_world(world.as_ref())?))
    })?;
    for Omission { name, source_object, reason } in skipped {
        out.skip(&name.unwrap_or_default(), source_object, reason)?;
    }
    Ok(())
}

pub fn write(level: &Level) -> Result<Vec<u8>> {
    let mut resolved = Resolved { zones: Vec::new(), skipped: Vec::new(), tile_layers: level.tile_layers.clone() };
    for entry in &level.entries {
        let Definition { name, source_object, .. } = &entry.definition;
        match entry.skipped.clone() {
            Some(reason) => {
                resolved.skipped.push(Omission { name: name.clone(), source_object: source_object.clone(), reason });
            }
            None => resolved.zones.push(&entry.definition),
        }
    }
    serde_json::to_vec(&resolved).map_err(Error::internal)
}
