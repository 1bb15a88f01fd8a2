//! Tells which earlier import, if any, was of the same file.
//!
//! A name is not enough, since a game may have a `level.json` in each of its folders. Nor is a full path, since the same
//! file is at another one in each checkout, and an upload has none. So where the paths do not decide, the content does:
//! the less the paths agree, the more the zones must.

use std::collections::HashSet;
use std::sync::Arc;

use super::incoming::Incoming;
use super::options::ImportOptions;
use crate::atlas::{Atlas, FileLocation, Fingerprint, ImportRecord, World};
use crate::error::{Code, Error, Result};
use crate::input::quoted;
use crate::zone::{WorldName, Zone};

/// A record, with the number that it has in its world.
pub type Numbered<'a> = (u32, &'a Arc<ImportRecord>);

impl FileLocation {
    /// `in_project` is the file's path from the root of its project, if it is in one.
    pub fn new(full_path: &str, in_project: Option<&str>) -> Self {
        let segments: Vec<&str> = full_path.split(['/', '\\']).collect();
        let folder_and_name = || segments[segments.len().saturating_sub(2)..].join("/");
        Self {
            path: in_project.map_or_else(folder_and_name, |path| path.replace('\\', "/")),
            in_project: in_project.is_some(),
            full_path: Fingerprint::of_text(full_path),
        }
    }
}

impl ImportRecord {
    /// Whether the file was last imported, or last loaded at start-up, from that very place.
    fn was_at(&self, location: Option<&FileLocation>) -> bool {
        let imported = self.location.as_ref().map(|own| own.full_path);
        let loaded = self.loaded.as_ref().map(|loaded| loaded.full_path);
        location.is_some_and(|location| [imported, loaded].contains(&Some(location.full_path)))
    }

    fn has_prefix(&self, prefix: &str) -> bool {
        match &self.options.prefix {
            Some(own) => own == prefix,
            None => self.made.keys().all(|id| id.as_str().starts_with(prefix)),
        }
    }

    /// Whether there is no more reason to remember the file.
    pub(super) fn is_spent(&self, world: &World) -> bool {
        self.loaded.is_none() && self.made.keys().all(|id| world.get(id.as_str()).is_none())
    }
}

/// The files in `world` that have the same name as the one being imported.
pub fn namesakes<'a>(atlas: &'a Atlas, world: &WorldName, options: &ImportOptions) -> Vec<Numbered<'a>> {
    let zones = atlas.world_or_empty(world.as_str());
    let is_namesake =
        |(_, record): &Numbered| Some(&record.source) == options.source.as_ref() && !record.is_spent(zones);
    atlas.imports_in(world).filter(is_namesake).collect()
}

/// As [`namesakes`]. A copy that has none takes those of its original, whose zones it began with.
pub fn own_or_inherited<'a>(atlas: &'a Atlas, world: &WorldName, options: &ImportOptions) -> Vec<Numbered<'a>> {
    let own = namesakes(atlas, world, options);
    match atlas.world(world.as_str()).and_then(World::origin) {
        Some(origin) if own.is_empty() => {
            let ancestors = [&origin.copy_of, &origin.family].map(|name| namesakes(atlas, name, options));
            ancestors.into_iter().find(|records| !records.is_empty()).unwrap_or_default()
        }
        _ => own,
    }
}

/// Those of `records` that may be the file, as far as can be told before it is read. The likeliest comes last.
pub fn likely<'a>(mut records: Vec<Numbered<'a>>, options: &ImportOptions) -> Vec<Numbered<'a>> {
    let location = options.location.as_ref();
    let has_same_path =
        |record: &ImportRecord| record.location.as_ref().zip(location).map(|(old, new)| old.path == new.path);
    records.retain(|(_, record)| options.same_file || record.has_prefix(&options.prefix));
    records.sort_by_key(|(_, record)| (record.was_at(location), has_same_path(record) != Some(false)));
    records
}

/// Whether the file surely has the place of `record`, or nothing says that it has another.
pub fn has_no_other_place(record: &ImportRecord, options: &ImportOptions) -> bool {
    let locations = record.location.as_ref().zip(options.location.as_ref());
    options.same_file
        || record.was_at(options.location.as_ref())
        || locations.is_none_or(|(old, new)| old.path == new.path)
}

/// The one of `records` that is of this file. It is an error if that cannot be told.
pub fn identify<'a>(
    records: &[Numbered<'a>],
    file: &Incoming,
    world: &World,
    options: &ImportOptions,
) -> Result<Option<Numbered<'a>>> {
    let judged = records.iter().map(|&(number, record)| {
        let overlap = Overlap::of(record, file, &options.prefix);
        let likeness = judge(record, &overlap, file, world, options);
        ((likeness, overlap.common), (number, record))
    });
    match judged.max_by_key(|(rank, _)| *rank) {
        None | Some(((Likeness::Another, _), _)) => Ok(None),
        // The file is then loaded as another one, which can replace nothing.
        Some(((Likeness::Unsure, _), _)) if options.at_start_up => Ok(None),
        Some(((Likeness::Unsure, _), (_, record))) => Err(cannot_tell(record, &file.world)),
        Some((_, record)) => Ok(Some(record)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Another,
    Unsure,
    Same,
    SamePlace,
}

/// How a file's zones compare with those that an earlier import made, whatever the prefix of either.
struct Overlap {
    earlier: usize,
    /// How many of those the file has too, and how many of these are just as they were.
    common: usize,
    unchanged: usize,
}

impl Overlap {
    fn of(record: &ImportRecord, file: &Incoming, prefix: &str) -> Self {
        let earlier_prefix = record.options.prefix.as_deref().unwrap_or(prefix);
        let mut overlap = Self { earlier: record.made.len(), common: 0, unchanged: 0 };
        for (id, fingerprint) in &record.made {
            let Some(plain) = id.as_str().strip_prefix(earlier_prefix) else { continue };
            overlap.common += usize::from(file.kept.contains(format!("{prefix}{plain}").as_str()));
            overlap.unchanged += usize::from(file.fingerprints.get(id) == Some(fingerprint));
        }
        overlap
    }

    fn has_half(&self) -> bool {
        2 * self.common >= self.earlier
    }
}

fn judge(
    record: &ImportRecord,
    overlap: &Overlap,
    file: &Incoming,
    world: &World,
    options: &ImportOptions,
) -> Likeness {
    let (location, has_prefix) = (options.location.as_ref(), record.has_prefix(&options.prefix));
    let same_or = |is_same: bool, otherwise| if is_same { Likeness::Same } else { otherwise };
    if record.was_at(location) && (has_prefix || options.at_start_up && record.loaded.is_some()) {
        return Likeness::SamePlace;
    }
    if options.same_file {
        return Likeness::Same;
    }
    if !has_prefix {
        return same_or(record.was_at(location) && overlap.has_half() && !options.at_start_up, Likeness::Another);
    }
    match (&record.location, location) {
        // Whoever uploads a file chooses its name, which is a reason to think that it is the same.
        (None, None) => {
            let is_alike = overlap.has_half() || file.zones.is_empty() || has_an_outline_of(record, file, world);
            same_or(is_alike, Likeness::Unsure)
        }
        (None, Some(_)) | (Some(_), None) => same_or(overlap.has_half(), Likeness::Unsure),
        (Some(old), Some(new)) if old.in_project && new.in_project => {
            if old.path == new.path {
                same_or(overlap.has_half(), Likeness::Unsure)
            } else {
                Likeness::Another
            }
        }
        // With no project around it, a file in another folder may be another checkout, or another level.
        (Some(old), Some(new)) => {
            let is_redeployed = options.at_start_up && record.loaded.is_some();
            let has_its_place = folder_of(old) == folder_of(new) || is_redeployed;
            let is_alike = has_its_place && overlap.has_half() && overlap.unchanged > 0;
            same_or(is_alike || overlap.unchanged == overlap.earlier, Likeness::Another)
        }
    }
}

fn folder_of(location: &FileLocation) -> Option<&str> {
    location.path.rsplit('/').nth(1)
}

/// Whether the file has, under any id, a zone that lies where one of the record's does.
fn has_an_outline_of(record: &ImportRecord, file: &Incoming, world: &World) -> bool {
    let extent = |zone: &Zone| {
        let bounds = zone.region().bounds();
        [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y, zone.region().area()].map(f64::to_bits)
    };
    let earlier = record.made.keys().filter_map(|id| world.get(id.as_str())).filter(|zone| zone.is_place());
    let extents: HashSet<_> = earlier.map(|zone| extent(zone)).collect();
    file.zones.iter().any(|zone| extents.contains(&extent(zone)))
}

/// The name by which messages know an earlier file.
pub fn describe(record: &ImportRecord) -> String {
    quoted(record.location.as_ref().map_or(&record.source, |location| &location.path))
}

/// Ends each refusal that is about two files of one name.
pub const HOW_TO_GO_ON: &str = "if it is the same file, say so with same_file=true (--same-file); \
    if not, give this one a prefix, a source or a world of its own";

fn cannot_tell(record: &ImportRecord, world: &WorldName) -> Error {
    let detail = format!(
        "world \"{world}\" has zones from {}, and this file has that name but few or none of them; {HOW_TO_GO_ON}",
        describe(record)
    );
    Error::new(Code::ZoneExists, detail).at("source")
}
