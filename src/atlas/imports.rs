//! What an atlas remembers of each file that was imported into a world. The module `import` has the rules that use it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Atlas;
use crate::zone::{Definition, Plane, WorldName, Zone, ZoneId};

/// About what an id and its fingerprint take in JSON, beyond the id's own text; and what a record takes with no zones.
const BYTES_PER_ZONE: usize = 20;
const BYTES_PER_RECORD: usize = 256;

/// One file in one world. Stores and exports keep it as JSON, so its fields are part of their formats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportRecord {
    /// The file's name, which its zones have as their `source`.
    pub source: String,
    /// Absent for a file that was only ever uploaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<FileLocation>,
    pub options: RecordedOptions,
    /// The file's own zones, as it made them.
    pub made: Fingerprints,
    /// Present if a server has loaded the file at start-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loaded: Option<LoadedFile>,
}

pub type Fingerprints = BTreeMap<ZoneId, Fingerprint>;

/// Where a file was. Anyone who may export can read it, so it does not spell out the folders above a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileLocation {
    /// From the root of its project. Outside a project, only its folder and its name.
    pub path: String,
    pub in_project: bool,
    pub full_path: Fingerprint,
}

/// The options that a file was last imported with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct RecordedOptions {
    /// Absent if it is not known, as for an import that a store of format 1 or 2 holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub prefix: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub plane: Option<Plane>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tile_layers: Vec<String>,
    pub walkable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub point_radius: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solid: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_solid: Vec<String>,
}

/// A file as a server last loaded it at start-up. Another version of it may have been imported since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedFile {
    pub full_path: Fingerprint,
    pub zones: Fingerprints,
}

/// A hash of 53 bits, which survives any program that reads JSON numbers as doubles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Stands for a definition that is not known, so that its zone counts as changed since.
    #[cfg(feature = "server")]
    pub const UNKNOWN: Self = Self(0);

    pub fn of_text(text: &str) -> Self {
        Self(Sha256::digest(text).iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte)) >> 11)
    }

    /// Of a canonical definition that names `world`. It would be the same in any other world.
    pub fn of_definition(json: &str, world: &WorldName) -> Self {
        Self::of_text(&Definition::json_in(json, world, &WorldName::default()))
    }

    pub fn of_zone(zone: &Zone) -> Self {
        Self::of_definition(zone.definition_json(), zone.written_to())
    }
}

impl ImportRecord {
    /// About its size in JSON, which counts against the limit on all definitions.
    pub(super) fn bytes(&self) -> usize {
        let ids = self.made.keys().chain(self.loaded.iter().flat_map(|loaded| loaded.zones.keys()));
        let RecordedOptions { prefix, tags, tile_layers, solid, not_solid, .. } = &self.options;
        let path = self.location.as_ref().map(|location| &location.path);
        let texts = [&self.source]
            .into_iter()
            .chain(path)
            .chain(prefix)
            .chain([tags, tile_layers, solid, not_solid].into_iter().flatten());
        BYTES_PER_RECORD
            + ids.map(|id| id.as_str().len() + BYTES_PER_ZONE).sum::<usize>()
            + texts.map(|text| text.len() + BYTES_PER_ZONE).sum::<usize>()
    }
}

impl Atlas {
    /// The files that were imported into `world`, oldest first, each with the number that it has there.
    pub(crate) fn imports_in<'a>(
        &'a self,
        world: &WorldName,
    ) -> impl DoubleEndedIterator<Item = (u32, &'a Arc<ImportRecord>)> + use<'a> {
        let keys = (world.clone(), 0)..=(world.clone(), u32::MAX);
        self.imports.range(keys).map(|((_, number), record)| (*number, record))
    }

    /// Every record, in order of world. Those that a server loads at start-up outlive their world.
    pub(crate) fn imports(&self) -> impl Iterator<Item = (&WorldName, &Arc<ImportRecord>)> {
        self.imports.iter().map(|((world, _), record)| (world, record))
    }

    pub(crate) fn import_count(&self) -> usize {
        self.imports.len()
    }

    pub(super) fn set_import(&mut self, world: &WorldName, number: u32, record: Option<Arc<ImportRecord>>) {
        if let Some(old) = self.imports.remove(&(world.clone(), number)) {
            self.totals.bytes -= old.bytes();
        }
        if let Some(record) = record {
            self.totals.bytes += record.bytes();
            self.imports.insert((world.clone(), number), record);
        }
    }
}
