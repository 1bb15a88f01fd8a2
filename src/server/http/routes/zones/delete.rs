//! Deletes one zone, or those of a world or a tag.

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::WorldParams;
use super::precondition::Precondition;
use crate::atlas::Tags;
use crate::error::{Error, Result};
use crate::input;
use crate::server::http::App;
use crate::server::http::extract::{Params, PathId};
use crate::server::http::reply::{Json, Revision};
use crate::zone::WorldName;

/// Delete a zone
#[utoipa::path(delete, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        WorldParams,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Delete only if the zone has this `ETag`."),
    ),
    responses(
        (status = 204, description = "Deleted."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
    ))]
pub(super) async fn delete_zone(
    State(app): State<App>,
    PathId(id): PathId,
    Params(params): Params<WorldParams>,
    precondition: Precondition,
) -> Result<(StatusCode, Revision, ())> {
    let written = app.store.write(move |transaction| {
        let world = WorldName::or_default(&params.world);
        transaction.delete(world, &id)?;
        precondition.check_write(transaction.before(), world, &id)
    });
    Ok((StatusCode::NO_CONTENT, Revision(written.await?.revision), ()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct DeleteParams {
    /// With no `tag`, the whole of this world is deleted.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// Only zones with this tag. It may repeat: any of them.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"deleted": 3})))]
struct Deleted {
    deleted: usize,
}

/// Delete a world, or the zones with a tag
///
/// It needs `world` or `tag` spelled out.
#[utoipa::path(delete, path = "/zones", tag = "zones",
    params(DeleteParams),
    responses(
        (status = 200, description = "How many zones were deleted.", body = Deleted),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
    ))]
pub(super) async fn delete_zones(
    State(app): State<App>,
    uri: Uri,
    Params(params): Params<DeleteParams>,
    precondition: Precondition,
) -> Result<(Revision, Json)> {
    precondition.check_collection()?;
    // Elsewhere an empty value is an absent one, but here a variable that was never set would widen the deletion.
    for name in ["world", "tag"] {
        if input::parameter(uri.query().unwrap_or_default(), name).any(|value| value.is_empty()) {
            return Err(Error::invalid(name, format!("{name} is empty; give it a value, or leave it out")));
        }
    }
    if params.world.is_none() && params.tag.is_empty() {
        return Err(Error::invalid(
            "world",
            "say what to delete: give world (world=default for the default one) or tag",
        ));
    }
    let tags = Tags::any_of(params.tag);
    let written =
        app.store.write(move |transaction| transaction.delete_tagged(WorldName::or_default(&params.world), &tags));
    let written = written.await?;
    let reply = Json::of(&Deleted { deleted: written.zones_changed })?;
    Ok((Revision(written.free_elsewhere()), reply))
}
