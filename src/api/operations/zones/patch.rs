//! Changes part of one zone, or of many at once.

use serde::Serialize;
use utoipa::ToSchema;

use super::{example_summary, report_on_one};
use crate::api::plan::{Report, Write};
use crate::api::read::{InWorld, Request};
use crate::api::reply::Reply;
use crate::api::route::{Route, route};
use crate::atlas::{Atlas, Patches, Transaction};
use crate::budget::Budget;
use crate::error::Result;
use crate::input;
use crate::zone::{MergePatch, Summary, WorldName, ZoneId};

/// When another write gets to a zone first, the store's writer patches it again. All other writes wait for that, so it
/// may take only a few milliseconds, and a little more for each zone of a long list.
const WRITER_STEPS: u64 = 1_000_000;
const WRITER_STEPS_PER_ZONE: u64 = 10_000;
const MAX_WRITER_STEPS: u64 = 20_000_000;

pub fn routes() -> Vec<Route> {
    vec![route!(Write, patch_zone), route!(Write, patch_zones)]
}

/// Change part of a zone
///
/// The body is a JSON merge patch of the definition: `null` removes a field, and objects merge member by member.
/// A shape of another kind replaces the old one. Patches that race are applied one after the other. One to a large zone
/// that other writes keep changing may get a 503. A patch cannot change `id` or `world`.
#[utoipa::path(patch, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        InWorld,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Write only if the zone has this `ETag`."),
    ),
    request_body(content = MergePatch, example = json!({"transform": {"position": {"x": 0.25, "y": -0.25}}})),
    responses(
        (status = 200, description = "Changed.", body = Summary, headers(("ETag" = String)),
            example = json!(example_summary())),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
fn patch_zone(request: &Request, budget: &mut Budget) -> Result<Write> {
    let (id, InWorld { world }) = (request.id()?.into_owned(), request.query()?);
    let world = world.unwrap_or_default();
    let check = {
        let (world, id, precondition) = (world.clone(), id.clone(), request.precondition.clone());
        move |atlas: &Atlas| {
            atlas.zone_to_change(world.as_str(), &id)?;
            precondition.check_write(atlas, world.as_str(), &id)
        }
    };
    check(request.atlas())?;
    let patches = Patches::of_one(request.atlas(), world.as_str(), &id, &input::text(request.body)?, budget)?;
    let report = report_on_one((world, ZoneId::parse(&id)?));
    Ok(Write::new(move |transaction, _| {
        check(transaction.before())?;
        make(&patches, transaction)?;
        Ok(report)
    }))
}

/// Patches to several zones, which are made together or not at all.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `Patches::of_list` reads")]
struct PatchList {
    /// Each is a merge patch, with the `id` of the zone that it changes.
    zones: Vec<MergePatch>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"changed": 1})))]
struct Patched {
    /// How many zones now differ from what they were.
    changed: usize,
}

/// Change part of many zones
///
/// All of them change, in one revision, or none does. Use it for zones that move every tick.
#[utoipa::path(patch, path = "/zones", tag = "zones",
    params(InWorld),
    request_body(content = PatchList, example = json!({"zones": [{"id": "pond", "transform": {"position": [0.25, 0]}}]})),
    responses(
        (status = 200, description = "Changed.", body = Patched),
        (status = 404, description = "`zone_not_found`: a patch names a zone that the world does not have."),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
fn patch_zones(request: &Request, budget: &mut Budget) -> Result<Write> {
    let InWorld { world } = request.query()?;
    request.precondition.check_collection()?;
    let patches = Patches::of_list(request.atlas(), world.as_ref(), &input::text(request.body)?, budget)?;
    Ok(Write::new(move |transaction, _| {
        make(&patches, transaction)?;
        Ok(Report::new(|written, _| Reply::json(&Patched { changed: written.zones_changed })))
    }))
}

fn make(patches: &Patches, transaction: &mut Transaction) -> Result<()> {
    let steps = WRITER_STEPS + WRITER_STEPS_PER_ZONE * patches.count() as u64;
    let mut budget = Budget::new(steps.min(MAX_WRITER_STEPS));
    let made = patches.make_in(transaction, &mut budget);
    made.map_err(|error| if budget.is_spent() { Write::lost_race() } else { error })
}
