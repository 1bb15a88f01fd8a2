//! Gives one zone's summary and definition.

use super::{example_definition, example_summary, find};
use crate::api::plan::Plan;
use crate::api::read::{InWorld, Request, Rings, fields};
use crate::api::reply::{EntityTag, Reply, Summaries};
use crate::api::route::{Route, route};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::zone::Summary;

/// About how many bytes of a definition are copied in one step of work.
const BYTES_PER_STEP: usize = 4;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, get_zone)]
}

fields! {
    struct ZoneQuery {
        world: InWorld as flatten,
        rings: Rings as flatten,
    }
}

fn example_zone() -> serde_json::Value {
    let mut zone = example_summary();
    zone["definition"] = example_definition();
    zone
}

/// Read a zone
#[utoipa::path(get, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        ZoneQuery,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Answer only if the zone has this `ETag`."),
        ("If-None-Match" = Option<String>, Header, nullable = false, description = "An `ETag` that the caller has."),
    ),
    responses(
        (status = 200, description = "The summary, with `definition`.", body = Summary,
            headers(("ETag" = String)), example = json!(example_zone())),
        (status = 304, description = "The zone has the `ETag` in `If-None-Match`.", headers(("ETag" = String))),
        (status = 412, description = "`revision_mismatch`: the zone does not have the `ETag` in `If-Match`."),
    ))]
fn get_zone(request: &Request, _: &mut Budget) -> Result<Plan> {
    let (id, ZoneQuery { world, rings }) = (request.id()?, request.query()?);
    let (world, zone) = find(request.atlas(), world.name(), &id)?;
    let (tag, is_composed, bytes) = (EntityTag::of(world, zone), zone.is_composed(), zone.definition_json().len());
    // A composed zone's summary changes with its parts, though its revision does not.
    if request.precondition.is_cached(&id, Some(tag))? && !is_composed {
        return Ok(Plan::Reply(Reply::empty(304).with_tag(tag)));
    }
    let summaries = Summaries::page(request.atlas(), vec![(world.name().clone(), zone.clone())], rings.are_wanted());
    Ok(Plan::describe(summaries, bytes / BYTES_PER_STEP, move |summaries, budget| {
        // The text is copied into the reply, and once more if it must name another world.
        budget.allocate(2 * bytes)?;
        let summary = summaries.all(budget)?.pop().ok_or_else(|| Error::internal("a page had no room for one zone"))?;
        let reply = Reply::json(&summary.with_definition())?;
        Ok(if is_composed { reply.with_tag_and_checksum(tag) } else { reply.with_tag(tag) })
    }))
}
