//! An editor's write: one zone goes from what the caller saw to something else.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::api::plan::{Report, Write};
use crate::api::read::{InWorld, Request};
use crate::api::reply::Reply;
use crate::api::route::{Route, route};
use crate::atlas::Replacement;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::{self, RawJson};
use crate::zone::{Definition, MergePatch};

pub fn routes() -> Vec<Route> {
    vec![route!(Write, edit_zone)]
}

/// It needs at least one of the two.
#[derive(Deserialize, ToSchema)]
struct EditRequest<'a> {
    /// The zone's definition as the caller last saw it. Absent, the zone is new.
    #[serde(borrow)]
    #[schema(value_type = Option<MergePatch>)]
    from: Option<RawJson<'a>>,
    /// Its whole definition afterwards. Absent, the zone is deleted.
    #[serde(borrow)]
    #[schema(value_type = Option<MergePatch>)]
    to: Option<RawJson<'a>>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"changed": true})))]
struct Edited {
    /// False if all was as `to` has it already.
    changed: bool,
}

/// Rename a zone, or make an edit that can be undone
///
/// The zone becomes `to` if it still is `from`. With another `id` it is renamed, in the steps of composed zones too, in one
/// write. It is safe to repeat, and swapping the two undoes it, so the steps of `to` may name zones that do not exist.
#[utoipa::path(post, path = "/edit", tag = "zones",
    params(InWorld),
    request_body(content = EditRequest, example = json!({"to": {"id": "well", "circle": {"center": [30, 5], "radius": 1}}})),
    responses(
        (status = 200, description = "The zone is as `to` has it.", body = Edited),
        (status = 409, description = "`zone_exists`: a zone has the new id, or a step still names it; or `plane_mismatch`."),
        (status = 412, description = "`revision_mismatch`: the zone is not as `from` has it. `If-Match` does not apply here."),
        (status = 422, description = "`invalid_geometry`: a ring has too few points, or the shape has no area."),
    ))]
fn edit_zone(request: &Request, budget: &mut Budget) -> Result<Write> {
    let InWorld { world } = request.query()?;
    request.precondition.check_collection()?;
    let (json, limits) = (input::text(request.body)?, Some(request.limits()));
    let EditRequest { from, to } = input::from_json_text(&json, "", limits)?;
    let read = |field: &str, json: Option<RawJson>| {
        json.map(|json| Definition::from_json(json.0, limits)).transpose().map_err(|error| error.within(field))
    };
    let (from, to) = (read("from", from)?, read("to", to)?);
    let Some(either) = to.as_ref().or(from.as_ref()) else {
        return Err(Error::invalid("to", "give to, to create a zone; from, to delete one; or both, to change one"));
    };
    let world = world.or_else(|| either.world.clone()).unwrap_or_default();
    let from = from.map(|from| from.in_world(Some(&world))).transpose().map_err(|error| error.within("from"))?;
    let replacement = Replacement::prepare(request.atlas(), world, from, to, budget)?;
    Ok(Write::new(move |transaction, _| {
        if !replacement.make_in(transaction)? {
            return Err(Write::lost_race());
        }
        Ok(Report::new(|written, _| Reply::json(&Edited { changed: written.zones_changed > 0 })))
    }))
}
