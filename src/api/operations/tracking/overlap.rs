//! Which zones does each of these shapes touch?

use super::Naming;
use super::locate::{LocateReply, reply_with_results};
use crate::api::plan::Plan;
use crate::api::read::{Field, Request, Required, fields};
use crate::api::route::{Route, route};
use crate::atlas::{LocateOptions, OverlapShape, ShapeFields};
use crate::budget::Budget;
use crate::error::Result;
use crate::input::{List, cap};

pub fn routes() -> Vec<Route> {
    vec![route!(Query, overlap_shapes)]
}

fields! {
    struct OverlapRequest {
        #[schema(value_type = Vec<ShapeFields>)]
        shapes: Required<List<OverlapShape, cap::Points>>,
        naming: Naming as flatten,
    }
}

/// Find the zones that each of many shapes touches
///
/// All the shapes are answered from one snapshot.
#[utoipa::path(post, path = "/overlap", tag = "tracking", params(Naming),
    request_body(content = OverlapRequest, example = json!({"shapes": [
        {"circle": {"center": [48, 42], "radius": 6}},
        {"sector": {"center": [5, 22], "radius": 10, "direction": 0, "angle": 60}}
    ]})),
    responses((status = 200, description = "The zones of each shape.", body = LocateReply,
        example = json!({"results": [{"zones": ["barn", "meadow", "ground"]}, {"zones": ["pond", "ground"]}]})),
        (status = 422, description = "`invalid_geometry`: a polygon has fewer than 3 distinct points.")))]
fn overlap_shapes(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let naming: Naming = request.query()?;
    let body: OverlapRequest = request.json(budget)?;
    let (shapes, naming) = (body.shapes.called("shapes")?, naming.joined(body.naming)?);
    let options = LocateOptions { tags: naming.zones.tag.to_vec(), limit: naming.limit };
    let found = naming.zones.world(request).overlap_all(&shapes, &options, budget)?;
    reply_with_results(request, &found, &naming, budget)
}
