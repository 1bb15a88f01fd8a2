//! Lists a world's zones, a page at a time.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::atlas::Tags;
use crate::error::{Error, Result};
use crate::server::http::App;
use crate::server::http::composed::{Cost, Measurements};
use crate::server::http::extract::Params;
use crate::server::http::reply::Json;
use crate::zone::{Summary, WorldName, Zone, ZoneId};

const DEFAULT_PAGE: usize = 1000;

/// A page ends early once it is about this long, so that no `limit` can make a reply too large to hold.
const PAGE_BYTES: usize = 64 << 20;

/// A page with outlines ends early once it has this many vertices, so that a map can draw it at once.
const PAGE_VERTICES: usize = 200_000;

/// A page ends early once its composed zones are made from this many vertices, so that it is built in a few seconds.
const PAGE_PART_VERTICES: usize = 2_000_000;

/// About how long a summary is, without its free texts.
const SUMMARY_BYTES: usize = 320;

/// What a point of a ring takes while the reply is being written.
const BYTES_PER_VERTEX: usize = 160;

const STEPS_PER_ZONE: usize = 16;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ListParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// Only zones with this tag. It may repeat: any of them.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// The most zones on the page. The default is 1,000.
    #[param(minimum = 1, example = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<String>,
    /// Adds each zone's outline.
    rings: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct ZonePage<'a> {
    zones: Vec<Summary<'a>>,
    /// The `after` of the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    next: Option<&'a ZoneId>,
}

/// List zones
///
/// They come in order of id. A page that would be very large ends before `limit`, so go on until `next` is absent.
#[utoipa::path(get, path = "/zones", tag = "zones",
    params(ListParams),
    responses((status = 200, description = "A page of summaries.", body = ZonePage,
        example = json!({"zones": [super::example_summary()], "next": "pond"}))))]
pub(super) async fn list_zones(State(app): State<App>, Params(params): Params<ListParams>) -> Result<Json> {
    let ListParams { world, tag, limit, after, rings } = params;
    let (limit, rings) = (limit.unwrap_or(DEFAULT_PAGE).min(PAGE_BYTES / SUMMARY_BYTES), rings.unwrap_or(false));
    if limit == 0 {
        return Err(Error::invalid("limit", "limit must be at least 1"));
    }
    let atlas = app.store.snapshot().clone();
    let totals = atlas.totals();
    let steps = (totals.zones + if rings { totals.vertices } else { 0 }) * STEPS_PER_ZONE + totals.bytes;
    let (selected, name) = (atlas.clone(), world.clone());
    let zones = app.run(steps, move |budget| {
        let world = selected.world_or_empty(WorldName::or_default(&name));
        Ok(Vec::from_iter(world.select(&Tags::any_of(tag), after.as_deref(), limit + 1, budget)?.into_iter().cloned()))
    });
    let zones = zones.await?;
    let (mut composed, mut page) = (Measurements::for_read(&app, rings), PageSize::default());
    for zone in zones.iter().take(limit) {
        if page.is_full() {
            break;
        }
        page.add(zone, composed.add(&app, atlas.world_or_empty(WorldName::or_default(&world)), zone).await?);
    }
    let PageSize { zones: fitting, bytes, ring_points: vertices, .. } = page;
    app.run(steps.max(vertices * STEPS_PER_ZONE), move |budget| {
        let (world, (page, rest)) = (atlas.world_or_empty(WorldName::or_default(&world)), zones.split_at(fitting));
        // The text takes twice its size while its buffer grows.
        budget.allocate(2 * bytes + page.len() * size_of::<Summary>() + vertices * BYTES_PER_VERTEX)?;
        let next = page.last().filter(|_| !rest.is_empty()).map(|zone| zone.id());
        Json::of(&ZonePage { zones: page.iter().map(|zone| composed.summary(world, zone)).collect(), next })
    })
    .await
}

#[derive(Default)]
struct PageSize {
    zones: usize,
    bytes: usize,
    ring_points: usize,
    part_vertices: usize,
}

impl PageSize {
    fn add(&mut self, zone: &Zone, cost: Cost) {
        self.zones += 1;
        self.bytes += summary_bytes(zone) + cost.warning_bytes;
        self.ring_points += cost.ring_points;
        self.part_vertices = self.part_vertices.saturating_add(cost.part_vertices);
    }

    fn is_full(&self) -> bool {
        self.bytes >= PAGE_BYTES || self.ring_points >= PAGE_VERTICES || self.part_vertices >= PAGE_PART_VERTICES
    }
}

fn summary_bytes(zone: &Zone) -> usize {
    let texts = zone.tags().iter().map(String::as_str).chain(zone.name()).chain(zone.source());
    SUMMARY_BYTES + zone.properties_json().len() + texts.map(str::len).sum::<usize>()
}
