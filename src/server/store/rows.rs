//! What a commit does to the tables, which are the same in SQLite and in PostgreSQL.
//!
//! - `zones` has each zone that is in the world that it was written to.
//! - `worlds` has each world that is a copy, that expires, or that has lately expired. A copy has no rows for the zones
//!   that it shares. It lists their serial numbers in `shared`, and adds to `unshared` those that it replaces or deletes.
//! - `retired` has the zones that have left their own world, for as long as a copy still holds them.
//! - `imports` has the record of each file that was imported into a world, in JSON.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::time::{Duration, SystemTime};

use super::backend::Fault;
use crate::atlas::{Action, Atlas, Commit, ImportRecord, Origin, Run, StoredWorld, World};
use crate::zone::{WorldName, Zone};

/// The net effect of a commit, to be written in the order of these fields.
#[derive(Default)]
pub struct Rows<'a> {
    /// Worlds that lose all of their rows in `zones`, and how many rows that is.
    pub cleared: Vec<&'a str>,
    pub cleared_zones: usize,
    /// Worlds that lose their row in `worlds`.
    pub dropped: Vec<&'a str>,
    /// Inserted into `worlds`. Where there is a row already, `expires_at` replaces its own and `unshared` is appended.
    pub worlds: Vec<WorldRow>,
    /// The world and id of a zone, and what to put there, or `None` to delete it.
    pub zones: Vec<(&'a str, &'a str, Option<&'a Zone>)>,
    pub retired: Vec<&'a Zone>,
    /// The serial numbers of the rows that leave `retired`.
    pub forgotten: Vec<i64>,
    pub imports: Vec<ImportRow>,
}

/// A row of `imports`.
pub struct ImportRow {
    pub world: String,
    pub number: i64,
    /// `None` deletes the row.
    pub record: Option<String>,
}

/// A row of `worlds`.
#[derive(Default)]
pub struct WorldRow {
    pub name: String,
    /// In milliseconds since 1970.
    pub expires_at: Option<i64>,
    /// Present for a world that is gone, for which nothing else means anything.
    pub expired_at: Option<i64>,
    /// Present for a copy, for which the rest mean something too.
    pub copy_of: Option<String>,
    pub family: String,
    pub revision: i64,
    pub serial: i64,
    /// Ranges of serial numbers, as in `1-2000 2007-2007 `.
    pub shared: String,
    /// Serial numbers, as in `5 1999 `.
    pub unshared: String,
}

/// What a commit did to one world.
#[derive(Default)]
struct WorldChange {
    /// It was deleted or made as a copy, so that nothing stored for it before still counts.
    is_replaced: bool,
    has_new_expiry: bool,
    unshared: String,
}

impl<'a> Rows<'a> {
    /// `commit` was made on `before`.
    pub fn of(before: &Atlas, commit: &'a Commit) -> Result<Self, Fault> {
        let mut rows = Self::default();
        let mut worlds = BTreeMap::<&str, WorldChange>::new();
        for edit in commit.edits.iter().filter(|edit| edit.id().is_none()) {
            let name = edit.world.as_str();
            match &edit.action {
                Action::RecordImport { number, record } => {
                    rows.imports.push(ImportRow::of(&edit.world, *number, record.as_deref())?);
                }
                Action::SetExpiry(_) => worlds.entry(name).or_default().has_new_expiry = true,
                _ => worlds.entry(name).or_default().is_replaced = true,
            }
        }

        // Writes that share a commit may name the same zone.
        let mut seen = HashSet::with_capacity_and_hasher(commit.edits.len(), foldhash::fast::RandomState::default());
        let names = commit.edits.iter().filter_map(|edit| Some((edit.world.as_str(), edit.id()?.as_str())));
        for (name, id) in names.filter(|&name| seen.insert(name)) {
            let (old_world, new_world) = (before.world_or_empty(name), commit.atlas.world_or_empty(name));
            let is_replaced = worlds.get(name).is_some_and(|change| change.is_replaced);
            let old = old_world.get(id).filter(|_| !is_replaced);
            let new = new_world.get(id).filter(|zone| new_world.owns(zone));
            if new.is_some() || old.is_some_and(|zone| old_world.owns(zone)) {
                rows.zones.push((name, id, new.map(|zone| &**zone)));
            }
            if let Some(shared) = old.filter(|zone| !old_world.owns(zone)) {
                // Writing to a string cannot fail.
                let _ = write!(worlds.entry(name).or_default().unshared, "{} ", shared.serial());
            }
        }

        for (name, change) in worlds {
            let world =
                commit.atlas.world(name).filter(|world| world.origin().is_some() || world.expires_at().is_some());
            if change.is_replaced {
                rows.cleared.push(name);
                let old = before.world_or_empty(name);
                rows.cleared_zones += old.len() - old.shared_runs().map(|run| run.count() as usize).sum::<usize>();
            }
            if change.is_replaced || (change.has_new_expiry && world.is_none()) {
                rows.dropped.push(name);
            }
            rows.worlds.extend(world.map(|world| WorldRow::of(world, change)));
            if let Some(time) = commit.atlas.expired_at(name) {
                rows.worlds.push(WorldRow {
                    name: name.into(),
                    expired_at: Some(to_millis(time)),
                    ..WorldRow::default()
                });
            }
        }
        rows.retired = commit.retired.iter().map(|zone| &**zone).collect();
        rows.forgotten = commit.forgotten.iter().map(|serial| serial.cast_signed()).collect();
        Ok(rows)
    }
}

impl ImportRow {
    pub fn of(world: &WorldName, number: u32, record: Option<&ImportRecord>) -> Result<Self, Fault> {
        Ok(Self {
            world: world.to_string(),
            number: number.into(),
            record: record.map(serde_json::to_string).transpose()?,
        })
    }

    pub fn read(self) -> Result<(WorldName, u32, ImportRecord), Fault> {
        let record = serde_json::from_str(&self.record.unwrap_or_default())
            .map_err(|cause| Fault(format!("the record of an import into {:?} cannot be read: {cause}", self.world)))?;
        Ok((WorldName::parse(&self.world)?, self.number.try_into()?, record))
    }
}

impl WorldRow {
    fn of(world: &World, change: WorldChange) -> Self {
        let row =
            Self { name: world.name().to_string(), expires_at: world.expires_at().map(to_millis), ..Self::default() };
        let Some(origin) = world.origin() else { return row };
        Self {
            copy_of: Some(origin.copy_of.to_string()),
            family: origin.family.to_string(),
            revision: origin.revision.cast_signed(),
            serial: origin.serial.cast_signed(),
            shared: if change.is_replaced { shared_ranges(world) } else { String::new() },
            unshared: change.unshared,
            ..row
        }
    }

    pub fn read(self) -> Result<StoredWorld, Fault> {
        let unreadable = || Fault(format!("the row of world {:?} cannot be read", self.name));
        let range = |text: &str| -> Option<Run> {
            let (first, last) = text.split_once('-')?;
            Some(Run { first: first.parse().ok()?, last: last.parse().ok()? }).filter(|run| run.first <= run.last)
        };
        let origin = match &self.copy_of {
            Some(copy_of) => Some(Origin {
                copy_of: WorldName::parse(copy_of)?,
                family: WorldName::parse(&self.family)?,
                revision: self.revision.cast_unsigned(),
                serial: self.serial.cast_unsigned(),
            }),
            None => None,
        };
        Ok(StoredWorld {
            name: WorldName::parse(&self.name)?,
            expires_at: self.expires_at.map(from_millis),
            expired_at: self.expired_at.map(from_millis),
            origin,
            shared: self.shared.split_whitespace().map(range).collect::<Option<_>>().ok_or_else(unreadable)?,
            unshared: self
                .unshared
                .split_whitespace()
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(|_| unreadable())?,
        })
    }
}

fn shared_ranges(world: &World) -> String {
    world.shared_runs().map(|Run { first, last }| format!("{first}-{last} ")).collect()
}

pub fn to_millis(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| i64::try_from(since.as_millis()).unwrap_or(i64::MAX))
}

pub fn from_millis(millis: i64) -> SystemTime {
    let since = Duration::from_millis(u64::try_from(millis).unwrap_or(0));
    SystemTime::UNIX_EPOCH.checked_add(since).unwrap_or(SystemTime::UNIX_EPOCH)
}
