//! The zones of one world, found by id, by tag or by place.

use std::fmt;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;
use std::time::SystemTime;

use imbl::OrdSet;

use super::Tags;
use super::copies::Origin;
use super::directory::Directory;
use super::generations::Generations;
use super::index::Index;
use super::serials::Serials;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::limits::Limits;
use crate::position::Position;
use crate::zone::{Place, PlacedLink, Plane, Summary, WorldName, Zone, ZoneId};

/// The steps of work in finding a zone by its id, or the first with a tag.
const STEPS_PER_LOOKUP: usize = 20;

/// Adding a zone to the index costs as much as building it anew for about this many.
const ZONES_PER_INSERTION: usize = 16;

/// The zones of one map, scene or match, at one moment. They all share one plane.
///
/// [`Atlas::world`](super::Atlas::world) gives one. It answers the questions that are about all of its zones at once,
/// such as [`locate`](Self::locate) and [`transitions`](Self::transitions).
#[derive(Clone)]
pub struct World {
    name: WorldName,
    /// Means nothing while there are no zones.
    plane: Plane,
    pub(super) zones: Directory<ZoneId, Arc<Zone>>,
    /// Each tag with each id that has it. Ids are options so that a search can start before the first.
    tagged: OrdSet<(Arc<str>, Option<ZoneId>)>,
    /// Of all zones but the composed ones and the links, which are not places.
    pub(super) index: Index,
    composed: OrdSet<ZoneId>,
    links: OrdSet<ZoneId>,
    generations: Generations,
    serials: Serials,
    /// Present if it began as a copy.
    pub(super) origin: Option<Arc<Origin>>,
    pub(super) expires_at: Option<SystemTime>,
    limits: Arc<Limits>,
}

impl World {
    pub(super) fn empty(limits: Arc<Limits>) -> Self {
        Self {
            name: WorldName::default(),
            plane: Plane::default(),
            zones: Directory::default(),
            tagged: OrdSet::new(),
            index: Index::default(),
            composed: OrdSet::new(),
            links: OrdSet::new(),
            generations: Generations::default(),
            serials: Serials::default(),
            origin: None,
            expires_at: None,
            limits,
        }
    }

    /// Another world with the same zones, and nothing else of this one.
    pub(super) fn renamed(&self, name: &WorldName) -> Self {
        Self { name: name.clone(), origin: None, expires_at: None, ..self.clone() }
    }

    /// Its name.
    pub fn name(&self) -> &WorldName {
        &self.name
    }

    /// The plane of its zones, or the default one if it has none.
    pub fn plane(&self) -> Plane {
        self.plane_of_zones().unwrap_or_default()
    }

    /// How many zones it has.
    pub fn len(&self) -> usize {
        self.zones.len()
    }

    /// Whether it has no zones, as only a copy or a world that expires can.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The zone with this id.
    #[inline]
    pub fn get(&self, id: &str) -> Option<&Arc<Zone>> {
        self.zones.get(id)
    }

    /// Its zones, in order of id.
    pub fn zones(&self) -> impl Iterator<Item = &Arc<Zone>> {
        self.zones_after(None)
    }

    /// The world that it was copied from, which may have changed or gone since.
    pub fn copy_of(&self) -> Option<&WorldName> {
        self.origin().map(|origin| &origin.copy_of)
    }

    /// When it expires, if it does.
    pub fn expires_at(&self) -> Option<SystemTime> {
        self.expires_at
    }

    pub(crate) fn serials(&self) -> &Serials {
        &self.serials
    }

    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin.as_deref()
    }

    pub(crate) fn generations(&self) -> &Generations {
        &self.generations
    }

    pub(super) fn composed_zones(&self) -> impl Iterator<Item = &Arc<Zone>> {
        self.composed.iter().filter_map(|id| self.get(id.as_str()))
    }

    /// In order of id.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&Arc<Zone>, &PlacedLink)> {
        self.links.iter().filter_map(|id| self.get(id.as_str())).filter_map(|zone| Some((zone, zone.link()?)))
    }

    /// Whether any zone has `tag`, place or not.
    pub(super) fn has_tag(&self, tag: &str) -> bool {
        self.tagged.get_next(&(Arc::from(tag), None)).is_some_and(|(next, _)| **next == *tag)
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.index.bounds()
    }

    #[inline]
    pub(crate) fn plane_of_zones(&self) -> Option<Plane> {
        (!self.is_empty()).then_some(self.plane)
    }

    /// The revision at which one of its zones last changed here. For a shared zone, that is when the copy was made.
    pub(crate) fn revision_of(&self, zone: &Zone) -> u64 {
        zone.revision().max(self.origin().map_or(0, |origin| origin.revision))
    }

    /// What replies say about one of its zones.
    pub(crate) fn summary<'a>(&'a self, zone: &'a Zone) -> Summary<'a> {
        zone.summary_in(&self.name, self.revision_of(zone))
    }

    /// Reads `position` in the world's plane. A world with no zones has none yet, so any that fits will do.
    #[inline]
    pub(crate) fn resolve(&self, position: &Position) -> Result<Place> {
        let fitting = || [Plane::Xz, Plane::Yz].into_iter().find(|plane| plane.resolve(position).is_ok());
        self.plane_of_zones().or_else(fitting).unwrap_or_default().checked(*position)
    }

    /// As [`Self::resolve`], for the `field` that [`Plane::if_sound`] has left. Being apart keeps the caller's loop small.
    #[cold]
    #[inline(never)]
    pub(super) fn resolve_unusual(&self, position: Position, field: std::fmt::Arguments) -> Result<Place> {
        self.resolve(&position).map_err(|error| error.within(field))
    }

    /// Resolves the `points` of a request, whose numbers its reader has checked.
    pub(crate) fn resolve_all(&self, points: &[Position]) -> Result<Vec<Place>> {
        match self.plane_of_zones() {
            Some(plane) => plane.resolve_all("points", points),
            None => self.resolve_each(points.iter().copied()),
        }
    }

    #[inline]
    pub(crate) fn resolve_each(&self, points: impl Iterator<Item = Position>) -> Result<Vec<Place>> {
        let mut places = Vec::with_capacity(points.size_hint().0);
        let plane = self.plane_of_zones();
        for (at, point) in points.enumerate() {
            match plane.and_then(|plane| plane.if_sound(point)) {
                Some(place) => places.push(place),
                None => places.push(self.resolve_unusual(point, format_args!("points[{at}]"))?),
            }
        }
        Ok(places)
    }

    /// The zones in order of id, starting after `id` if one is given.
    pub(crate) fn zones_after<'a>(&'a self, id: Option<&str>) -> impl Iterator<Item = &'a Arc<Zone>> + use<'a> {
        self.zones.after(id)
    }

    /// The first `most` of [`Self::zones_after`] that `tags` admit, in time that does not grow with the other zones.
    pub(crate) fn select(
        &self,
        tags: &Tags,
        after: Option<&str>,
        most: usize,
        budget: &mut Budget,
    ) -> Result<Vec<&Arc<Zone>>> {
        budget.spend(STEPS_PER_LOOKUP * tags.0.len())?;
        let start = after.and_then(|id| self.zones.at_or_before(id));
        let ids_by_tag = tags.0.iter().map(|tag| {
            let tag = Arc::<str>::from(tag.as_str());
            let pairs = self.tagged.range((Excluded((tag.clone(), start.cloned())), Unbounded));
            pairs.take_while(move |pair| pair.0 == tag).filter_map(|(_, id)| id.as_ref())
        });
        // A zone comes once for each of its tags.
        let tagged = itertools::kmerge(ids_by_tag).filter_map(|id| self.get(id.as_str()));
        let mut zones = Vec::new();
        for zone in tags.0.is_empty().then(|| self.zones_after(after)).into_iter().flatten().chain(tagged) {
            if zones.len() == most {
                break;
            }
            budget.spend(STEPS_PER_LOOKUP)?;
            if zones.last().is_none_or(|&last| !Arc::ptr_eq(last, zone)) {
                budget.reserve(&mut zones, 1)?;
                zones.push(zone);
            }
        }
        Ok(zones)
    }

    /// The zones whose bounds touch `bounds`, in an order that depends on nothing but their ids and bounds.
    pub(crate) fn overlapping(&self, bounds: Bounds, budget: &mut Budget) -> Result<Vec<&Arc<Zone>>> {
        let mut zones = Vec::new();
        self.index.search(
            bounds,
            |_| true,
            budget,
            |zone, budget| {
                budget.reserve(&mut zones, 1)?;
                zones.push(zone);
                Ok(())
            },
        )?;
        Ok(zones)
    }

    /// Files `zone` by id and tag, leaving the index to the caller, and returns the zone that it replaces.
    fn file(&mut self, zone: &Arc<Zone>) -> Option<Arc<Zone>> {
        self.plane = zone.plane();
        let replaced = self.zones.insert(zone.id(), zone.clone());
        self.generations.exchange(replaced.as_deref(), Some(zone));
        replaced.iter().for_each(|replaced| self.serials.remove(replaced));
        self.serials.insert(zone);
        if let Some(ids) = replaced.as_ref().and_then(|replaced| self.kin_of(replaced)) {
            ids.remove(zone.id());
        }
        if let Some(ids) = self.kin_of(zone) {
            ids.insert(zone.id().clone());
        }
        if replaced.as_ref().is_none_or(|replaced| replaced.tags() != zone.tags()) {
            replaced.iter().for_each(|replaced| self.untag(replaced));
            self.tagged.extend(tag_pairs(zone));
        }
        replaced
    }

    /// Adds `zones`, and returns those that they replace.
    pub(super) fn insert_all(&mut self, zones: Vec<Arc<Zone>>) -> Vec<Arc<Zone>> {
        let rebuilds = zones.len() * ZONES_PER_INSERTION > self.len();
        let mut all_replaced = Vec::new();
        for zone in zones {
            let replaced = self.file(&zone);
            if !rebuilds {
                if let Some(replaced) = replaced.as_ref().filter(|replaced| replaced.is_place()) {
                    self.index.remove(replaced.clone());
                }
                if zone.is_place() {
                    self.index.insert(zone);
                }
            }
            all_replaced.extend(replaced);
        }
        if rebuilds {
            self.index = Index::new(self.zones.values().filter(|zone| zone.is_place()).cloned());
        }
        all_replaced
    }

    pub(super) fn remove(&mut self, id: &str) -> Option<Arc<Zone>> {
        let zone = self.zones.remove(id)?;
        self.untag(&zone);
        self.generations.exchange(Some(&zone), None);
        self.serials.remove(&zone);
        if let Some(ids) = self.kin_of(&zone) {
            ids.remove(zone.id());
        } else {
            self.index.remove(zone.clone());
        }
        Some(zone)
    }

    /// The list of the zones of its kind, unless it is a place.
    fn kin_of(&mut self, zone: &Zone) -> Option<&mut OrdSet<ZoneId>> {
        (!zone.is_place()).then(|| if zone.is_link() { &mut self.links } else { &mut self.composed })
    }

    fn untag(&mut self, zone: &Zone) {
        for pair in tag_pairs(zone) {
            self.tagged.remove(&pair);
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("name", &self.name.as_str()).field("zones", &self.len()).finish()
    }
}

fn tag_pairs(zone: &Zone) -> impl Iterator<Item = (Arc<str>, Option<ZoneId>)> {
    zone.tags().iter().map(|tag| (Arc::from(tag.as_str()), Some(zone.id().clone())))
}
