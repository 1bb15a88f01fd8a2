//! The service's own JSON: one definition, a list, or `{"zones":[…]}`. With `worlds` as well, it is an export.
//!
//! The command line sends a level in it too, once it has followed the level's references. That file has a `skipped`
//! list as well, and is then treated in every way as the level itself would have been.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::collector::Collector;
use super::level::{Level, TileLayer, Traits};
use super::{json, worlds};
use crate::error::Result;
use crate::input::{self, RawJson};
use crate::zone::{Definition, Definitions, WorldName};

#[derive(Serialize, Deserialize)]
struct Resolved<Zone> {
    zones: Vec<Zone>,
    skipped: Vec<Omission>,
    #[serde(default)]
    tile_layers: Vec<TileLayer>,
    #[serde(default)]
    warnings: Vec<String>,
    #[serde(default)]
    candidates: Vec<String>,
    /// Of the zones whose traits are not the default, each with its index.
    #[serde(default)]
    traits: Vec<(usize, Traits)>,
}

#[derive(Serialize, Deserialize)]
struct Omission {
    name: Option<String>,
    source_object: Option<String>,
    reason: String,
    #[serde(default)]
    is_decoration: bool,
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    json::parse::<IgnoredAny>(text)?;
    if input::has_field(text, "skipped") {
        return read_resolved(input::from_json_text(text, "", Some(out.limits))?, out);
    }
    out.level.strict = true;
    let is_list = text.trim_start().starts_with('[');
    let (definitions, world, worlds) = if is_list {
        (Definitions::Many(input::from_json_text(text, "", None)?), None, None)
    } else {
        Definitions::split_export(text, out.limits)?
    };
    add_all(&definitions, world.as_ref(), out)?;
    out.level.worlds = match worlds {
        Some(worlds) => Some(worlds::read(worlds, out.budget)?),
        None => is_bare_export(text, &out.level).then(Vec::new),
    };
    Ok(())
}

/// An export of a store of format 1 or 2 has no `worlds`. It is known by its layout, and by naming each zone's world.
fn is_bare_export(text: &str, level: &Level) -> bool {
    let mut lines = text.lines();
    let has_layout =
        lines.next() == Some(r#"{"zones":["#) && lines.all(|line| line.starts_with(r#"{"id":""#) || line == "]}");
    has_layout && level.entries.iter().all(|entry| entry.definition.world.is_some())
}

fn add_all(definitions: &Definitions, world: Option<&WorldName>, out: &mut Collector) -> Result<()> {
    let add = |json: &str| {
        out.spend_on_text(json.len() * 4)?;
        out.add("", None, None, Ok(Definition::from_json(json, Some(out.limits))?.in_world(world)?))
    };
    definitions.try_map(add).map(drop)
}

fn read_resolved(resolved: Resolved<RawJson>, out: &mut Collector) -> Result<()> {
    add_all(&Definitions::Many(resolved.zones), None, out)?;
    for (index, traits) in resolved.traits {
        if let Some(entry) = out.level.entries.get_mut(index) {
            entry.traits = traits;
        }
    }
    for Omission { name, source_object, reason, is_decoration } in resolved.skipped {
        out.skip(&name.unwrap_or_default(), source_object, reason)?;
        out.set_traits(Traits { is_decoration, ..Traits::default() });
    }
    (out.level.candidates, out.level.is_resolved) = (resolved.candidates, true);
    resolved.warnings.into_iter().for_each(|warning| out.warn(warning));
    resolved.tile_layers.into_iter().try_for_each(|layer| out.list_tile_layer(layer))
}

#[cfg(feature = "server")]
pub fn write(level: &Level) -> Result<Vec<u8>> {
    let (tile_layers, warnings, candidates) =
        (level.tile_layers.clone(), level.warnings.clone(), level.candidates.clone());
    let mut resolved =
        Resolved { zones: Vec::new(), skipped: Vec::new(), tile_layers, warnings, candidates, traits: Vec::new() };
    for entry in &level.entries {
        let Definition { name, source_object, .. } = &entry.definition;
        if let Some(reason) = entry.skipped.clone() {
            resolved.skipped.push(Omission {
                name: name.clone(),
                source_object: source_object.clone(),
                reason,
                is_decoration: entry.traits.is_decoration,
            });
            continue;
        }
        resolved.traits.extend((entry.traits != Traits::default()).then_some((resolved.zones.len(), entry.traits)));
        resolved.zones.push(&entry.definition);
    }
    serde_json::to_vec(&resolved).map_err(crate::Error::internal)
}
