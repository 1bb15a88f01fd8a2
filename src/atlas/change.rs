//! The changes that a program can ask of an atlas.

use std::time::SystemTime;

use serde_json::json;

use super::transaction::Transaction;
use super::{Atlas, Tags};
use crate::budget::Budget;
use crate::error::Result;
use crate::position::Position;
use crate::zone::{Definition, MergePatch, WorldName, Zone};

/// One change to an atlas, for [`Atlas::apply`]. Nothing is checked until it is applied.
#[derive(Clone, Debug)]
pub struct Change {
    world: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Put(Box<Definition>),
    Create(Box<Definition>),
    Patch { id: String, json: String },
    Delete { id: String },
    DeleteTagged { tag: String },
    CopyOf { original: String },
    SetExpiry(Option<SystemTime>),
    DeleteWorld,
}

impl Change {
    /// Adds a zone to `world`, in place of any zone with its id. A zone that gives no plane takes its world's.
    pub fn put(world: &str, definition: Definition) -> Self {
        Self::new(world, Kind::Put(Box::new(definition)))
    }

    /// As [`put`](Self::put), but an id that is taken is an error.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Code, Definition};
    /// let pond = Change::create("farm", Definition::circle("pond", [0, 0], 5.0)?);
    /// let atlas = Atlas::new().apply([pond.clone()])?;
    /// assert_eq!(atlas.apply([pond]).unwrap_err().code, Code::ZoneExists);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn create(world: &str, definition: Definition) -> Self {
        Self::new(world, Kind::Create(Box::new(definition)))
    }

    /// Changes part of a zone's definition, by a JSON merge patch (RFC 7396): `null` removes a field, and objects merge
    /// member by member.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// # let atlas = Atlas::new().apply([Change::put("farm", Definition::circle("pond", [0, 0], 5.0)?)])?;
    /// let atlas = atlas.apply([Change::patch("farm", "pond", r#"{"tags": ["ice"]}"#)])?;
    /// assert_eq!(atlas.zone("farm", "pond")?.tags(), ["ice"]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn patch(world: &str, id: &str, json: impl Into<String>) -> Self {
        Self::new(world, Kind::Patch { id: id.into(), json: json.into() })
    }

    /// Moves a zone, so that the origin of its shape is at `position`.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// let atlas = Atlas::new().apply([Change::put("sea", Definition::circle("storm", [0, 0], 5.0)?)])?;
    /// let atlas = atlas.apply([Change::move_to("sea", "storm", [100, 0])])?;
    /// assert_eq!(atlas.world("sea").unwrap().locate([102, 0])?[0].id(), "storm");
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn move_to(world: &str, id: &str, position: impl Into<Position>) -> Self {
        Self::patch(world, id, json!({"transform": {"position": position.into()}}).to_string())
    }

    /// Deletes a zone, which must exist.
    pub fn delete(world: &str, id: &str) -> Self {
        Self::new(world, Kind::Delete { id: id.into() })
    }

    /// Deletes the zones of `world` that have `tag`, if there are any.
    pub fn delete_tagged(world: &str, tag: &str) -> Self {
        Self::new(world, Kind::DeleteTagged { tag: tag.into() })
    }

    /// Makes `world` a new world with the zones that `original` has now. Later changes to either leave the other alone.
    ///
    /// The two share their zones, so a copy takes almost no memory. If `world` was made from `original` already,
    /// nothing happens; any other world of that name is an error.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// let atlas = Atlas::new().apply([
    ///     Change::put("island", Definition::rect("gate", [0, 0], [2, 1])?),
    ///     Change::copy_world("match-1", "island"),
    ///     Change::delete("match-1", "gate"),
    /// ])?;
    /// assert!(atlas.zone("island", "gate").is_ok());
    /// assert!(atlas.zone("match-1", "gate").is_err());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn copy_world(world: &str, original: &str) -> Self {
        Self::new(world, Kind::CopyOf { original: original.into() })
    }

    /// Sets the time from which [`Atlas::without_expired`] deletes `world`, which must exist. `None` means never.
    pub fn set_expiry(world: &str, time: Option<SystemTime>) -> Self {
        Self::new(world, Kind::SetExpiry(time))
    }

    /// Deletes a world with all of its zones, or frees the name of one that has expired.
    pub fn delete_world(world: &str) -> Self {
        Self::new(world, Kind::DeleteWorld)
    }

    fn new(world: &str, kind: Kind) -> Self {
        Self { world: world.into(), kind }
    }

    fn make(self, transaction: &mut Transaction, budget: &mut Budget) -> Result<()> {
        let (world, limits) = (WorldName::parse(&self.world)?, transaction.before().limits());
        let plane = transaction.plane_of(world.as_str());
        let mut compile = |definition: Box<Definition>| {
            let definition = definition.in_world(Some(&world))?;
            Zone::compile(Definition { plane: definition.plane.or(plane), ..definition }, limits, budget)
        };
        match self.kind {
            Kind::Put(definition) => transaction.put(compile(definition)?),
            Kind::Create(definition) => transaction.create(compile(definition)?)?,
            Kind::Patch { id, json } => {
                let patch = MergePatch::from_json(&json, Some(limits))?;
                let zone = transaction.zone(world.as_str(), &id)?.patched(patch, &world, limits, budget)?;
                transaction.put(zone);
            }
            Kind::Delete { id } => transaction.delete(world.as_str(), &id)?,
            Kind::DeleteTagged { tag } => transaction.delete_tagged(world.as_str(), &Tags::any_of([tag]))?,
            Kind::CopyOf { original } => transaction.copy_world(&world, &WorldName::parse(&original)?)?,
            Kind::SetExpiry(time) => transaction.set_expiry(&world, time)?,
            Kind::DeleteWorld => transaction.delete_world(world.as_str())?,
        }
        Ok(())
    }
}

impl Atlas {
    /// The atlas after all of `changes`, made in order. If one of them is refused, there is no new atlas.
    ///
    /// Afterwards all the zones of a world must share one plane, and all worlds together must be within the limits.
    /// Changes that leave everything as it was keep the [revision](Self::revision).
    ///
    /// ```
    /// use zonekeeper::{Atlas, Change, Definition};
    ///
    /// let atlas = Atlas::new().apply([
    ///     Change::put("farm", Definition::circle("pond", [15, 20], 5.0)?.with_tags(["water"])),
    ///     Change::put("farm", Definition::rect("barn", [30, 0], [40, 8])?),
    /// ])?;
    /// let drained = atlas.apply([Change::delete_tagged("farm", "water")])?;
    ///
    /// assert_eq!(atlas.world("farm").unwrap().len(), 2);
    /// assert_eq!(drained.world("farm").unwrap().len(), 1);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn apply(&self, changes: impl IntoIterator<Item = Change>) -> Result<Self> {
        self.apply_within(changes, &mut Budget::unlimited())
    }

    /// As [`apply`](Self::apply), but compiling the zones stops when `budget` runs out. Use it for shapes that players
    /// have drawn.
    pub fn apply_within(&self, changes: impl IntoIterator<Item = Change>, budget: &mut Budget) -> Result<Self> {
        let mut transaction = Transaction::new(self);
        for change in changes {
            change.make(&mut transaction, budget)?;
        }
        Ok(transaction.finish()?.atlas)
    }

    /// The atlas without the worlds whose time has run out at `now`. An atlas has no clock, so nothing else deletes them.
    ///
    /// For a day after that, a change to such a world is refused, unless it copies a world to that name or deletes it.
    ///
    /// ```
    /// # use std::time::{Duration, SystemTime};
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// # let atlas = Atlas::new().apply([Change::put("island", Definition::rect("gate", [0, 0], [2, 1])?)])?;
    /// let end = SystemTime::now() + Duration::from_secs(120);
    /// let atlas = atlas.apply([Change::copy_world("match-1", "island"), Change::set_expiry("match-1", Some(end))])?;
    ///
    /// assert!(atlas.without_expired(end - Duration::from_secs(1))?.world("match-1").is_some());
    /// assert!(atlas.without_expired(end)?.world("match-1").is_none());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn without_expired(&self, now: SystemTime) -> Result<Self> {
        let mut transaction = Transaction::new(self);
        transaction.delete_expired(now, usize::MAX)?;
        Ok(transaction.finish()?.atlas)
    }
}
