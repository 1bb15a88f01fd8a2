//! Creates one zone, or several at once.

use serde::Serialize;
use utoipa::openapi::schema::{AnyOfBuilder, ArrayBuilder, ObjectBuilder};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{example_definition, example_summary, find, report_on_one};
use crate::api::plan::{Report, Write};
use crate::api::read::{InWorld, Request};
use crate::api::reply::Reply;
use crate::api::route::{Route, route};
use crate::atlas::NewZones;
use crate::budget::Budget;
use crate::error::Result;
use crate::input;
use crate::zone::{MergePatch, Summary, WorldName, Zone};

pub fn routes() -> Vec<Route> {
    vec![route!(Write, create_zones)]
}

/// The summary; for `{"zones":[…]}`, the summaries in the same order.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Created<'a> {
    #[expect(dead_code, reason = "it stands in the spec for the reply that every write of one zone gives")]
    One(Box<Summary<'a>>),
    Many {
        zones: Vec<Summary<'a>>,
    },
}

/// Create zones
///
/// The body is one definition, or `{"zones":[…]}`, which creates all of them or none.
#[utoipa::path(post, path = "/zones", tag = "zones",
    params(InWorld),
    request_body(content = NewZones, example = example_definition),
    responses(
        (status = 201, description = "Created.", body = Created, headers(
            ("Location" = String, description = "For one zone, where it is."),
            ("ETag" = String, description = "For one zone, its revision and a checksum."),
        ), example = json!(example_summary())),
        (status = 404, description = "`zone_not_found`: a step of `compose` names no zone."),
        (status = 409, description = "`zone_exists`, or `plane_mismatch`: the world's zones are in another plane."),
        (status = 412, description = "`revision_mismatch`: `If-Match` does not apply here."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
fn create_zones(request: &Request, budget: &mut Budget) -> Result<Write> {
    let InWorld { world } = request.query()?;
    request.precondition.check_collection()?;
    let json = input::text(request.body)?;
    let new = NewZones::compile(request.atlas(), &json, world.as_ref(), || request.host.random(), budget)?;
    Ok(Write::new(move |transaction, _| {
        new.create_in(transaction)?;
        Ok(match (new.is_list, &*new.zones) {
            (false, [zone]) => report_on_one(zone.address()),
            _ => report_on_all(new),
        })
    }))
}

fn report_on_all(new: NewZones) -> Report {
    let composed = new.zones.iter().filter(|zone| zone.is_composed()).map(Zone::address).collect();
    let report = Report::new(move |written, summaries| {
        let stored = new.zones.iter().map(|zone| find(&written.after, zone.written_to().as_str(), zone.id().as_str()));
        let zones = stored.map(|found| found.map(|(world, zone)| summaries.of(world, zone))).collect::<Result<_>>()?;
        Ok(Reply::json(&Created::Many { zones })?.with_status(201))
    });
    report.describing(composed, false).slow()
}

impl PartialSchema for NewZones {
    fn schema() -> RefOr<Schema> {
        let definition = || Ref::from_schema_name(MergePatch::name());
        let bulk = ObjectBuilder::new().property("zones", ArrayBuilder::new().items(definition())).required("zones");
        let bulk = bulk.property("world", Ref::from_schema_name(WorldName::name()));
        Schema::AnyOf(AnyOfBuilder::new().item(definition()).item(bulk).build()).into()
    }
}

impl ToSchema for NewZones {}
