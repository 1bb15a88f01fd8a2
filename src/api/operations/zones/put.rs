//! Creates or replaces one zone.

use super::{example_definition, example_summary, report_on_one};
use crate::api::plan::Write;
use crate::api::read::{InWorld, Request};
use crate::api::route::{Route, route};
use crate::budget::Budget;
use crate::error::Result;
use crate::input;
use crate::zone::{Definition, MergePatch, Summary, ZoneId};

pub fn routes() -> Vec<Route> {
    vec![route!(Write, put_zone)]
}

/// Create or replace a zone
///
/// Writing the definition that is already there changes no revision.
#[utoipa::path(put, path = "/zones/{id}", tag = "zones",
    params(
        ("id" = String, Path, example = "pond"),
        InWorld,
        ("If-Match" = Option<String>, Header, nullable = false, description = "Write only if the zone has this `ETag`."),
        ("If-None-Match" = Option<String>, Header, nullable = false, description = "`*` writes only if the zone is new."),
    ),
    request_body(content = MergePatch, example = example_definition),
    responses(
        (status = 200, description = "Replaced.", body = Summary, headers(("ETag" = String)),
            example = json!(example_summary())),
        (status = 201, description = "Created.", body = Summary, headers(("ETag" = String), ("Location" = String)),
            example = json!(example_summary())),
        (status = 409, description = "`plane_mismatch`: the world's other zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: the zone is not as the request's headers require."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
fn put_zone(request: &Request, budget: &mut Budget) -> Result<Write> {
    let (id, InWorld { world }) = (ZoneId::parse(&request.id()?)?, request.query()?);
    let definition = Definition::from_json(&input::text(request.body)?, Some(request.limits()))?;
    let zone = request.atlas().compile(definition.with_id(&id)?.in_world(world.as_ref())?, budget)?;
    let precondition = request.precondition.clone();
    let report = report_on_one(zone.address());
    Ok(Write::new(move |transaction, _| {
        precondition.check_write(transaction.before(), zone.written_to().as_str(), zone.id().as_str())?;
        transaction.put(zone);
        Ok(report)
    }))
}
