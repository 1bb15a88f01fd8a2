//! Deletes one zone, or those of a world or a tag.

use serde::Serialize;
use utoipa::ToSchema;

use crate::api::plan::{Report, Write};
use crate::api::read::{InWorld, Request, ZoneFilter};
use crate::api::reply::Reply;
use crate::api::route::{Route, route};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input;

pub fn routes() -> Vec<Route> {
    vec![route!(Write, delete_zone), route!(Write, delete_zones)]
}

/// Delete a zone
#[utoipa::path(delete, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        InWorld,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Delete only if the zone has this `ETag`."),
    ),
    responses(
        (status = 204, description = "Deleted."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
    ))]
fn delete_zone(request: &Request, _: &mut Budget) -> Result<Write> {
    let (id, world) = (request.id()?.into_owned(), request.query::<InWorld>()?);
    let precondition = request.precondition.clone();
    Ok(Write::new(move |transaction, _| {
        transaction.delete(world.name(), &id)?;
        precondition.check_write(transaction.before(), world.name(), &id)?;
        Ok(Report::new(|_, _| Ok(Reply::empty(204))))
    }))
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"deleted": 3})))]
struct Deleted {
    deleted: usize,
}

/// Delete a world, or the zones with a tag
///
/// It needs `world` or `tag` spelled out. With no `tag`, the whole of the world is deleted.
#[utoipa::path(delete, path = "/zones", tag = "zones",
    params(ZoneFilter),
    responses(
        (status = 200, description = "How many zones were deleted.", body = Deleted),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
    ))]
fn delete_zones(request: &Request, _: &mut Budget) -> Result<Write> {
    let zones: ZoneFilter = request.query()?;
    request.precondition.check_collection()?;
    // Elsewhere an empty value is an absent one, but here a variable that was never set would widen the deletion.
    for name in ["world", "tag"] {
        if input::parameter(request.query, name).any(|value| value.is_empty()) {
            return Err(Error::invalid(name, format!("{name} is empty; give it a value, or leave it out")));
        }
    }
    if zones.in_world.world.is_none() && zones.tag.is_empty() {
        return Err(Error::invalid(
            "world",
            "say what to delete: give world (world=default for the default one) or tag",
        ));
    }
    Ok(Write::new(move |transaction, _| {
        transaction.delete_tagged(zones.in_world.name(), &zones.tags())?;
        Ok(Report::new(|written, _| Reply::json(&Deleted { deleted: written.zones_changed })).slow())
    }))
}
