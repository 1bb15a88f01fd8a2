//! Reads a file of definitions for a mirror, which takes one world of it as it stands, with none of an import's rules.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use imbl::OrdMap;

use super::worlds;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::zone::{Definition, Definitions, WorldName, ZoneId};

/// The definitions that a file of them, such as an export, has for each world. A zone that names none is in `home`.
/// A copy's definitions may name the world that it shares them with.
pub fn definitions_by_world(
    text: &str,
    home: &WorldName,
) -> Result<HashMap<WorldName, OrdMap<ZoneId, Arc<Definition>>>> {
    let (definitions, files_world, worlds) = Definitions::split_export(text, &Limits::unlimited())?;
    let entries = worlds.map(|worlds| worlds::read(worlds, &mut Budget::unlimited())).transpose()?;
    let mut names = HashSet::new();
    let written = definitions.try_map(|json| {
        let definition = Definition::from_json(json, None)?.in_world(files_world.as_ref())?;
        let (world, id) = (definition.world.as_ref().unwrap_or(home).clone(), definition.required_id()?);
        if !names.insert((world.clone(), id.clone())) {
            return Err(Error::invalid("id", format!("the file has two zones with the id \"{id}\"")));
        }
        Ok((world, id, Arc::new(definition)))
    })?;
    Ok(worlds::contents(&entries.unwrap_or_default(), written))
}
