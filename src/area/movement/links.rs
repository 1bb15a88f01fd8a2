//! Which of a world's links a mover may take, and where their ends join its area.

use std::sync::{Arc, Mutex, PoisonError};

use super::options::MoveOptions;
use crate::area::handle::Area;
use crate::atlas::Tags;
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::geometry::{Footing, Hop, Hops, MeshPoint, Navigator};
use crate::zone::{Place, ZoneId};

/// An inset may be this much wider than its margin.
const WIDEST_MARGIN: f64 = 1.01;

const STEPS_PER_LINK: usize = 200;
const BYTES_PER_LINK: usize = 256;

/// An area keeps the links of so many kinds of mover, or states of its world.
const KEPT: usize = 4;

/// Links whose ends have been found on a mesh.
#[derive(Default)]
pub struct Joined {
    pub hops: Hops,
    /// By a hop's `link`.
    pub ids: Vec<ZoneId>,
    pub warnings: Vec<String>,
}

/// The generation of a world's links, the tags that choose among them, and the bits of a mover's `snap`.
type Key = (u64, Vec<String>, u64);

/// What was joined to one area last, the latest first. A change to a link changes nothing else of the area.
#[derive(Default)]
pub struct RecentlyJoined(Mutex<Vec<(Key, Arc<Joined>)>>);

impl RecentlyJoined {
    fn lock(&self) -> std::sync::MutexGuard<'_, Vec<(Key, Arc<Joined>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn heap_bytes(&self) -> usize {
        self.lock().iter().map(|(_, it)| it.hops.heap_bytes() + size_of_val(&*it.ids) + BYTES_PER_LINK).sum()
    }
}

impl Area {
    /// The links that `options` choose. `join` gives the allowed point for an end, if one is within some reach of it.
    pub(super) fn joined<F: Footing>(
        &self,
        (options, recent): (&MoveOptions, &RecentlyJoined),
        on_mesh: &Navigator<F>,
        join: impl Fn(Place, f64, &mut Budget) -> Result<Option<MeshPoint>>,
        budget: &mut Budget,
    ) -> Result<Arc<Joined>> {
        let (Some(world), Some(tags)) = (self.world(), &options.links) else { return Ok(Arc::default()) };
        let key =
            options.avoid.is_empty().then(|| (world.generations().of_links(), tags.clone(), options.snap.to_bits()));
        if let Some((_, known)) = recent.lock().iter().find(|(other, _)| Some(other) == key.as_ref()) {
            return Ok(known.clone());
        }
        let (mut hops, mut ids, mut unused) = (Vec::new(), Vec::new(), Vec::new());
        let wanted = Tags::any_of(tags.clone());
        for (zone, link) in world.links() {
            budget.spend(STEPS_PER_LINK)?;
            if !wanted.admit(zone, budget)? {
                continue;
            }
            budget.allocate(BYTES_PER_LINK)?;
            let reach = WIDEST_MARGIN * self.margin() + link.radius + options.snap;
            let [from, to] = link.ends.map(|end| match join(end, reach, budget) {
                Err(error) if error.code == Code::NoRoom => Ok(None),
                joined => joined.map(|it| it.filter(|it| it.point.distance(end.point) <= reach)),
            });
            match (from?, to?) {
                (Some(entry), Some(exit)) => {
                    let hop = Hop { entry, exit, cost: link.cost, link: ids.len() as u32 };
                    hops.extend([hop].into_iter().chain((!link.one_way).then_some(Hop {
                        entry: exit,
                        exit: entry,
                        ..hop
                    })));
                    ids.push(zone.id().clone());
                }
                (from, _) => unused.push((zone.id(), if from.is_none() { "from" } else { "to" })),
            }
        }
        let mut warnings = world.link_tag_warnings(tags);
        let advice = if options.avoid.is_empty() { "; move it, or raise its radius" } else { ", or is avoided" };
        let warning = unused.first().map(|(id, end)| {
            let more = if unused.len() > 1 { format!(", and so are {} more", unused.len() - 1) } else { String::new() };
            format!("the link \"{id}\" is unused{more}: its end `{end}` joins nothing{advice}")
        });
        warnings.extend(warning);
        let joined = Arc::new(Joined { hops: on_mesh.hops(hops, budget)?, ids, warnings });
        if let Some(key) = key {
            recent.lock().insert(0, (key, joined.clone()));
            recent.lock().truncate(KEPT);
            self.reweigh();
        }
        Ok(joined)
    }
}
