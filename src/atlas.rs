//! An immutable snapshot of every zone, the changes that lead to the next one, and the questions that span zones.
//!
//! Its maps and its index are persistent data structures: a clone shares all of them with the original, and a change
//! copies only the paths that it touches. So readers keep the snapshot that they began with while the next is built.

mod change;
mod commit;
mod composed;
mod copies;
mod directory;
mod expired;
mod found;
mod generations;
mod holders;
mod imports;
mod index;
mod lists;
mod locate;
mod nearby;
mod new_zones;
mod not_found;
mod order;
mod overlap;
mod overlap_shape;
mod patches;
mod replacement;
#[cfg(feature = "server")]
mod restore;
mod segments;
mod serials;
mod tags;
mod transaction;
mod transitions;
mod warnings;
mod world;

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use imbl::{OrdMap, OrdSet};

pub use self::change::Change;
pub use self::commit::{Action, Commit, Edit};
#[cfg(feature = "server")]
pub use self::commit::{Changed, ChangedZones};
pub(crate) use self::composed::MAX_NESTING;
#[cfg(feature = "server")]
pub use self::copies::Origin;
use self::directory::Directory;
use self::expired::Expired;
use self::holders::Holders;
pub use self::imports::{FileLocation, Fingerprint, Fingerprints, ImportRecord, LoadedFile, RecordedOptions};
pub use self::lists::Lists;
pub use self::locate::LocateOptions;
pub use self::nearby::{NearbyOptions, NearbyZone};
pub use self::new_zones::{NewZones, ZoneCompiler};
pub(crate) use self::order::locate_order;
pub use self::overlap_shape::OverlapShape;
pub use self::overlap_shape::ShapeFields;
pub use self::patches::Patches;
pub use self::replacement::Replacement;
#[cfg(feature = "server")]
pub use self::restore::{StoredAtlas, StoredWorld};
pub use self::serials::Run;
pub use self::tags::Tags;
pub use self::transaction::Transaction;
pub(crate) use self::transitions::{LOOKUP_STEPS, MoveParts, Named, Tracker};
pub use self::transitions::{Move, Transition, TransitionOptions};
pub use self::world::World;
use crate::error::Result;
use crate::limits::Limits;
use crate::zone::{WorldName, Zone};

/// The longest time that a world can be given to live: ten years.
pub const MAX_TTL_SECONDS: f64 = 315_360_000.0;

/// All of a game's zones at one moment, sorted into worlds. A world is a map, a scene or a match.
///
/// An atlas never changes. [`apply`](Self::apply) gives the next one, which shares with it whatever stayed the same.
/// A clone costs a few pointers, so each thread or frame can keep its own.
///
/// ```
/// use zonekeeper::{Atlas, Change, Definition};
///
/// let empty = Atlas::new();
/// let atlas = empty.apply([Change::put("farm", Definition::circle("pond", [15, 20], 5.0)?)])?;
///
/// assert_eq!(atlas.zone("farm", "pond")?.id(), "pond");
/// assert!(empty.world("farm").is_none());
/// # Ok::<(), zonekeeper::Error>(())
/// ```
#[derive(Clone)]
pub struct Atlas {
    revision: u64,
    /// How many edits led here. Each edit, and each zone that one puts, is known by its place in this count.
    serial: u64,
    worlds: Directory<WorldName, Arc<World>>,
    /// Answers for a world that does not exist, and is what a new one starts from.
    empty_world: Arc<World>,
    holders: Holders,
    /// By serial number, the zones that have left their own world, and that a copy still holds.
    retired: OrdMap<u64, Arc<Zone>>,
    /// The worlds that expire, soonest first.
    expiries: OrdSet<(SystemTime, WorldName)>,
    expired: Expired,
    imports: OrdMap<(WorldName, u32), Arc<ImportRecord>>,
    totals: Totals,
}

/// What the limits on all worlds together count. A zone that several worlds share counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub zones: usize,
    pub vertices: usize,
    /// The size of the definitions, and of the records of imports.
    pub bytes: usize,
    /// Worlds that began as a copy of another.
    pub copies: usize,
}

impl Totals {
    fn add(&mut self, zone: &Zone) {
        self.zones += 1;
        self.vertices += zone.vertex_count();
        self.bytes += zone.definition_json().len();
    }

    fn subtract(&mut self, zone: &Zone) {
        self.zones -= 1;
        self.vertices -= zone.vertex_count();
        self.bytes -= zone.definition_json().len();
    }
}

impl Atlas {
    /// An atlas with no zones, and the default [`Limits`].
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// An atlas with no zones. `limits` hold for every atlas that is made from it, and for their queries.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            revision: 0,
            serial: 0,
            worlds: Directory::default(),
            empty_world: Arc::new(World::empty(Arc::new(limits))),
            holders: Holders::default(),
            retired: OrdMap::new(),
            expiries: OrdSet::new(),
            expired: Expired::default(),
            imports: OrdMap::new(),
            totals: Totals::default(),
        }
    }

    /// The limits that it was made with.
    pub fn limits(&self) -> &Limits {
        self.empty_world.limits()
    }

    /// Starts at 0, and grows by one with each set of changes that changes something.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The world of this name. A world exists while it has a zone, is a copy, or has a time to expire.
    #[inline]
    pub fn world(&self, name: &str) -> Option<&World> {
        self.worlds.get(name).map(Arc::as_ref)
    }

    /// Every world, in order of name.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.worlds_after(None)
    }

    /// The zone `id` of `world`, or an error that guesses what was meant.
    #[inline]
    pub fn zone(&self, world: &str, id: &str) -> Result<&Arc<Zone>> {
        self.get(world, id).ok_or_else(|| self.zone_not_found(world, id))
    }

    /// As [`Self::zone`], for a write to it.
    pub(crate) fn zone_to_change(&self, world: &str, id: &str) -> Result<&Arc<Zone>> {
        self.check_not_expired(world)?;
        self.zone(world, id)
    }

    #[inline]
    pub(crate) fn get(&self, world: &str, id: &str) -> Option<&Arc<Zone>> {
        self.world(world)?.get(id)
    }

    /// As [`Self::world`], or an error that guesses what was meant.
    pub(crate) fn existing_world(&self, name: &str) -> Result<&World> {
        self.check_not_expired(name)?;
        self.world(name).ok_or_else(|| self.world_not_found(name))
    }

    /// As [`Self::world`], or else one with no zones, whose name means nothing.
    #[inline]
    pub(crate) fn world_or_empty(&self, name: &str) -> &World {
        self.world(name).unwrap_or(&self.empty_world)
    }

    pub(crate) fn empty_world(&self) -> &World {
        &self.empty_world
    }

    pub(crate) fn worlds_after<'a>(&'a self, name: Option<&str>) -> impl Iterator<Item = &'a World> + use<'a> {
        self.worlds.after(name).map(Arc::as_ref)
    }

    pub(crate) fn world_count(&self) -> usize {
        self.worlds.len()
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }

    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    /// How many worlds are set to expire, or are remembered as having expired.
    #[cfg(feature = "server")]
    pub(crate) fn expiring_count(&self) -> usize {
        self.expiries.len() + self.expired.len()
    }

    /// When the first of the worlds that expire does so, or the first that has expired is forgotten.
    pub(crate) fn next_expiry(&self) -> Option<SystemTime> {
        let forgetting = self.expired.deadlines().next().map(|(time, _)| time);
        self.expiries.get_min().map(|(time, _)| *time).into_iter().chain(forgetting).min()
    }

    /// Changes a world in place, starting from an empty one if there is none. It keeps no total up to date.
    fn edit_world<T>(&mut self, name: &WorldName, edit: impl FnOnce(&mut World) -> T) -> T {
        if let Some(world) = self.worlds.get_mut(name.as_str()) {
            return edit(Arc::make_mut(world));
        }
        let mut world = self.empty_world.renamed(name);
        let outcome = edit(&mut world);
        self.worlds.insert(name, Arc::new(world));
        outcome
    }
}

impl Default for Atlas {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas").field("revision", &self.revision).field("worlds", &self.world_count()).finish()
    }
}

#[cfg(test)]
mod tests;
