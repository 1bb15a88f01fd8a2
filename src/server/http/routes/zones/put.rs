//! Creates or replaces one zone.

use axum::extract::State;
use axum::response::Response;

use super::precondition::Precondition;
use super::{WorldParams, example_definition, example_summary, written_zone};
use crate::error::Result;
use crate::input;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::memory::Counted;
use crate::zone::{Definition, Patch, Summary, ZoneId};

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
    let (id, bytes, store) = (ZoneId::parse(&id)?, body.for_compiling(), app.store.clone());
    let zone = app.compile(body.len(), move |budget| {
        let atlas = store.snapshot();
        let definition = Definition::from_json(&input::text(&bytes)?, Some(atlas.limits()))?;
        let zone = atlas.compile(definition.with_id(&id)?.in_world(params.world.as_ref())?, budget)?;
        Ok(Counted::new(zone, budget))
    });
    let zone = zone.await?;
    let new = zone.value.clone();
    let written = app.store.write(move |transaction| {
        precondition.check_write(transaction.before(), new.written_to().as_str(), new.id().as_str())?;
        transaction.put(new);
        Ok(())
    });
    written_zone(&app, &written.await?, zone.written_to().as_str(), zone.id().as_str()).await
}
