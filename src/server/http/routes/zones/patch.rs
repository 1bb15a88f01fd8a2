//! Changes part of one zone, or of many at once.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::precondition::Precondition;
use super::{WorldParams, example_summary, written_zone};
use crate::atlas::{Atlas, Patches};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::input;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::memory::Counted;
use crate::server::http::reply::{Json, Revision};
use crate::server::store::Written;
use crate::zone::{Patch, Summary, WorldName};

/// When another write gets to a zone first, the store's writer patches it again. All other writes wait for that, so it
/// may take only a few milliseconds, and a little more for each zone of a long list.
const WRITER_STEPS: u64 = 1_000_000;
const WRITER_STEPS_PER_ZONE: u64 = 10_000;
const MAX_WRITER_STEPS: u64 = 20_000_000;

/// How often a request that is too large for that starts again after losing a race.
const MAX_ATTEMPTS: usize = 16;

/// Change part of a zone
///
/// The body is a JSON merge patch of the definition: `null` removes a field, and objects merge member by member.
/// A shape of another kind replaces the old one. Patches that race are applied one after the other.
#[utoipa::path(patch, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        WorldParams,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Write only if the zone has this `ETag`."),
    ),
    request_body(content = Patch, example = json!({"transform": {"position": {"x": 0.25, "y": -0.25}}})),
    responses(
        (status = 200, description = "Changed.", body = Summary, headers(("ETag" = String)),
            example = json!(example_summary())),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
pub(super) async fn patch_zone(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<WorldParams>,
    precondition: Precondition,
    body: Body,
) -> Result<Response> {
    let target = Arc::new((params.world.unwrap_or_default(), id));
    let check = {
        let target = target.clone();
        move |atlas: &Atlas| {
            let (world, id) = &*target;
            atlas.zone_to_change(world.as_str(), id)?;
            precondition.check_write(atlas, world.as_str(), id)
        }
    };
    let prepare = {
        let target = target.clone();
        move |atlas: &Atlas, json: &str, budget: &mut Budget| {
            Patches::of_one(atlas, target.0.as_str(), &target.1, json, budget)
        }
    };
    written_zone(&app, &write_patches(&app, &body, check, prepare).await?, target.0.as_str(), &target.1).await
}

// Only for the spec: `Patches::of_list` reads the JSON.
/// Patches to several zones, which are made together or not at all.
#[derive(ToSchema)]
#[expect(dead_code)]
struct PatchList {
    /// Each is a merge patch, with the `id` of the zone that it changes.
    zones: Vec<Patch>,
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
    params(WorldParams),
    request_body(content = PatchList, example = json!({"zones": [{"id": "pond", "transform": {"position": [0.25, 0]}}]})),
    responses(
        (status = 200, description = "Changed.", body = Patched),
        (status = 404, description = "`zone_not_found`: a patch names a zone that the world does not have."),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
pub(super) async fn patch_zones(
    State(app): State<App>,
    Params(WorldParams { world }): Params<WorldParams>,
    precondition: Precondition,
    body: Body,
) -> Result<(Revision, Json)> {
    precondition.check_collection()?;
    let prepare =
        move |atlas: &Atlas, json: &str, budget: &mut Budget| Patches::of_list(atlas, world.as_ref(), json, budget);
    let written = write_patches(&app, &body, |_| Ok(()), prepare).await?;
    Ok((Revision(written.revision), Json::of(&Patched { changed: written.zones_changed })?))
}

/// Prepares the patches in `body` on a snapshot, and writes them. `check` must hold both before and at the write.
async fn write_patches<C, P>(app: &App, body: &Body, check: C, prepare: P) -> Result<Written>
where
    C: Fn(&Atlas) -> Result<()> + Clone + Send + 'static,
    P: Fn(&Atlas, &str, &mut Budget) -> Result<Patches> + Clone + Send + 'static,
{
    for _ in 0..MAX_ATTEMPTS {
        check(&app.store.snapshot())?;
        let (prepare, bytes, store) = (prepare.clone(), body.for_compiling(), app.store.clone());
        let patches = app.compile(body.len(), move |budget| {
            let patches = prepare(&store.snapshot(), &input::text(&bytes)?, budget)?;
            Ok(Counted::new(patches, budget))
        });
        let (patches, check) = (patches.await?, check.clone());
        let written = app.store.write(move |transaction| {
            check(transaction.before())?;
            let steps = WRITER_STEPS + WRITER_STEPS_PER_ZONE * patches.count() as u64;
            let mut budget = Budget::new(steps.min(MAX_WRITER_STEPS));
            let made = patches.make_in(transaction, &mut budget);
            made.map_err(|error| if budget.is_spent() { lost_race() } else { error })
        });
        match written.await {
            Err(error) if error == lost_race() => {}
            written => return written,
        }
    }
    Err(lost_race())
}

fn lost_race() -> Error {
    Error::new(Code::Overloaded, "other writes kept changing this zone while it was being patched; retry")
}
