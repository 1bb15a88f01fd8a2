//! Replaces or patches one zone.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::precondition::Precondition;
use super::{WorldParams, etag, example_definition, example_summary, location};
use crate::error::{Code, Error, Result};
use crate::geometry::Budget;
use crate::input;
use crate::limits::Limits;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::{Json, Revision};
use crate::server::store::{Change, Written};
use crate::zone::{Definition, Patch, Summary, WorldName, Zone, ZoneId};

/// The writer patches a zone itself only within these bounds, a few milliseconds, since all other writes wait for it.
const WRITER_BYTES: usize = 128 << 10;
const WRITER_STEPS: u64 = 1_000_000;

/// How often a patch that is too large for the writer starts again after losing a race.
const MAX_ATTEMPTS: usize = 16;

/// Create or replace a zone
///
/// Writing the definition that is already there changes no revision.
#[utoipa::path(put, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        WorldParams,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Write only if the zone has this `ETag`."),
        ("If-None-Match" = Option<String>, Header, nullable = false, description = "`*` writes only if the zone is new."),
    ),
    request_body(content = Patch, example = example_definition),
    responses(
        (status = 200, description = "Replaced.", body = Summary, headers(("ETag" = String)),
            example = json!(example_summary())),
        (status = 201, description = "Created.", body = Summary, headers(("ETag" = String), ("Location" = String)),
            example = json!(example_summary())),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
pub(super) async fn put_zone(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<WorldParams>,
    precondition: Precondition,
    body: Body,
) -> Result<Response> {
    let (id, bytes, limits) = (ZoneId::parse(&id)?, body.clone(), app.limits.clone());
    let zone = app
        .compile(body.len(), move |budget| {
            let definition = Definition::from_json(&input::text(&bytes)?, Some(&limits))?;
            Zone::compile(definition.with_id(&id)?.in_world(params.world.as_ref())?, &limits, budget)
        })
        .await?;
    let new = zone.clone();
    let written = app.store.write(move |atlas| {
        precondition.check(atlas.get(new.world().as_str(), new.id().as_str()).map(Arc::as_ref))?;
        Ok(vec![Change::Put(new.clone())])
    });
    reply(&written.await?, &zone)
}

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
    request_body(content = Patch, example = json!({"transform": {"position": {"x": 100, "y": 50}}})),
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
    let edit = Edit { body, limits: app.limits.clone() };
    for _ in 0..MAX_ATTEMPTS {
        let base = app.store.snapshot().zone(WorldName::or_default(&params.world), &id)?.clone();
        precondition.check(Some(&base))?;
        let (job, from) = (edit.clone(), base.clone());
        let patched = app.compile(edit.bytes(&base), move |budget| job.apply(&from, budget)).await?;

        let (edit, precondition, zone) = (edit.clone(), precondition.clone(), patched.clone());
        let written = app.store.write(move |atlas| {
            let latest = atlas.zone(base.world().as_str(), base.id().as_str())?;
            precondition.check(Some(latest))?;
            let zone = if latest.revision() == base.revision() { zone.clone() } else { edit.apply_in_writer(latest)? };
            Ok(vec![Change::Put(zone)])
        });
        match written.await {
            Err(error) if error == lost_race() => {}
            written => return reply(&written?, &patched),
        }
    }
    Err(lost_race())
}

/// A patch, kept as it came so that it can be applied again to a newer version.
#[derive(Clone)]
struct Edit {
    body: Body,
    limits: Arc<Limits>,
}

impl Edit {
    fn bytes(&self, zone: &Zone) -> usize {
        self.body.len() + zone.definition_json().len()
    }

    fn apply(&self, zone: &Zone, budget: &mut Budget) -> Result<Zone> {
        zone.patched(Patch::from_json(&input::text(&self.body)?, Some(&self.limits))?, &self.limits, budget)
    }

    /// No write can come between this and its commit, so a small zone is patched however hot it is.
    fn apply_in_writer(&self, zone: &Zone) -> Result<Zone> {
        if self.bytes(zone) > WRITER_BYTES {
            return Err(lost_race());
        }
        let patched = self.apply(zone, &mut Budget::new(WRITER_STEPS));
        patched.map_err(|error| if error.code == Code::TooLarge { lost_race() } else { error })
    }
}

fn lost_race() -> Error {
    Error::new(Code::Overloaded, "other writes kept changing this zone while it was being patched; retry")
}

/// The summary of what the store now holds under the name of `zone`.
fn reply(written: &Written, zone: &Zone) -> Result<Response> {
    let (world, id) = (zone.world().as_str(), zone.id().as_str());
    let stored = written.after.zone(world, id)?;
    let created = written.before.get(world, id).is_none().then(|| location(stored));
    let status = if created.is_some() { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Revision(written.revision), etag(stored), created, Json::of(&stored.summary())?).into_response())
}
