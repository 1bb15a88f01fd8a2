//! Lists the zones of a world, or of all worlds, a page at a time.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::api::plan::Plan;
use crate::api::read::{Request, Rings, Selection, Worlds, fields};
use crate::api::reply::{Reply, Summaries};
use crate::api::route::{Route, route};
use crate::atlas::{Atlas, Tags};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::zone::{Summary, WorldName, Zone};

const DEFAULT_PAGE: usize = 1000;

/// What it takes to look in a world, whether or not it has a zone for the page.
const STEPS_PER_WORLD: usize = 16;

/// Across worlds, a page ends early once this many tags have been looked up, however few zones they gave.
const PAGE_LOOKUPS: usize = 1_000_000;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, list_zones)]
}

fields! {
    struct ListQuery {
        zones: Selection as flatten,
        /// The most zones on the page. The default is 1,000.
        #[schema(minimum = 1, example = 100)]
        limit: Option<usize>,
        /// The `next` of the page before.
        after: Option<String>,
        rings: Rings as flatten,
    }
}

#[derive(Serialize, ToSchema)]
struct ZonePage<'a> {
    zones: Vec<Summary<'a>>,
    /// The `after` of the next page: an id, or `world/id` with `world=*`. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    next: Option<String>,
}

/// List zones
///
/// They come in order of world and then of id. A page that would be very large ends before `limit`, so go on until `next`
/// is absent.
#[utoipa::path(get, path = "/zones", tag = "zones",
    params(ListQuery),
    responses((status = 200, description = "A page of summaries.", body = ZonePage,
        example = json!({"zones": [super::example_summary()], "next": "pond"}))))]
fn list_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let ListQuery { zones: Selection { world, tag }, limit, after, rings } = request.query()?;
    let limit = limit.unwrap_or(DEFAULT_PAGE).min(Summaries::MOST);
    if limit == 0 {
        return Err(Error::invalid("limit", "limit must be at least 1"));
    }
    let (atlas, worlds) = (request.atlas(), world.unwrap_or_default());
    // One more than the page holds shows whether there is another page.
    let mut found = Found { zones: Vec::new(), most: limit + 1, tags: Tags::any_of(tag), unsearched: None };
    match &worlds {
        Worlds::One(name) => found.search(atlas, name, after.as_deref(), budget)?,
        Worlds::Every => found.search_all(atlas, after.as_deref(), budget)?,
    }
    let Found { mut zones, unsearched, .. } = found;
    let count = zones.len();
    zones.truncate(limit);

    Ok(Plan::describe(Summaries::page(atlas, zones, rings.are_wanted()), 0, move |summaries, budget| {
        let next = match (summaries.zones().last().filter(|_| summaries.zones().len() < count), worlds) {
            (Some((_, zone)), Worlds::One(_)) => Some(zone.id().to_string()),
            (Some((world, zone)), Worlds::Every) => Some(format!("{world}/{}", zone.id())),
            (None, _) => unsearched.map(|world| format!("{world}/")),
        };
        Reply::json(&ZonePage { zones: summaries.all(budget)?, next })
    }))
}

struct Found {
    zones: Vec<(WorldName, Arc<Zone>)>,
    most: usize,
    tags: Tags,
    /// The world that the search stopped before, if it ended early.
    unsearched: Option<WorldName>,
}

impl Found {
    fn search(&mut self, atlas: &Atlas, name: &WorldName, after: Option<&str>, budget: &mut Budget) -> Result<()> {
        budget.spend(STEPS_PER_WORLD)?;
        let zones =
            atlas.world_or_empty(name.as_str()).select(&self.tags, after, self.most - self.zones.len(), budget)?;
        self.zones.extend(zones.into_iter().map(|zone| (name.clone(), zone.clone())));
        Ok(())
    }

    /// No name has a `/`, so `after` parts there into a world and an id.
    fn search_all(&mut self, atlas: &Atlas, after: Option<&str>, budget: &mut Budget) -> Result<()> {
        let start = after.map(|text| text.split_once('/').ok_or_else(|| no_world_in(text))).transpose()?;
        if let Some((name, id)) = start
            && let Some(world) = atlas.world(name)
        {
            self.search(atlas, world.name(), Some(id), budget)?;
        }
        let most_worlds = (PAGE_LOOKUPS / self.tags.count().max(1)).max(1);
        for (searched, world) in atlas.worlds_after(start.map(|(name, _)| name)).enumerate() {
            if self.zones.len() == self.most || searched == most_worlds {
                self.unsearched = Some(world.name().clone());
                break;
            }
            self.search(atlas, world.name(), None, budget)?;
        }
        Ok(())
    }
}

fn no_world_in(after: &str) -> Error {
    Error::invalid("after", format!("after is {}; with world=* it is world/id, as next gives it", quoted(after)))
}
