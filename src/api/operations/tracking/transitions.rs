//! Who entered, left or crossed which zones?

use compact_str::CompactString;
use serde::Deserialize;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::packed::{PackedPoints, Points, value_of};
use super::{finish, id_lists_schema};
use crate::api::plan::Plan;
use crate::api::read::packed::needs_binary;
use crate::api::read::{Field, Request, Required, ZoneFilter, fields};
use crate::api::reply::{Draft, Integer, PackedLists};
use crate::api::route::{Route, route};
use crate::atlas::{LOOKUP_STEPS, MoveParts, Named, Tracker, Transition, TransitionOptions};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::{List, OwnedJson, cap};
use crate::position::Position;

/// A guess at the bytes that a result takes in a reply.
const RESULT_BYTES: usize = 80;

pub fn routes() -> Vec<Route> {
    vec![route!(Query, track_moves)]
}

fields! {
    struct Tracking {
        zones: ZoneFilter as flatten,
        /// A mover stays in a zone until it is more than this far outside, across the plane or in height. Default 0.
        #[schema(minimum = 0)]
        exit_margin: Option<f64>,
    }

    struct BatchQuery {
        packed: PackedPoints as flatten,
        /// How many moves a packed body has.
        n: Option<usize>,
        tracking: Tracking as flatten,
    }

    struct TransitionsRequest {
        #[schema(value_type = Vec<MoveRequest>)]
        moves: Required<List<MoveRequest, cap::Points>>,
        tracking: Tracking as flatten,
    }
}

impl Tracking {
    fn options(&self) -> TransitionOptions {
        TransitionOptions { tags: self.zones.tag.to_vec(), exit_margin: self.exit_margin.unwrap_or_default() }
    }
}

#[derive(Deserialize, ToSchema)]
struct MoveRequest {
    #[schema(schema_with = mover_id_schema)]
    id: Option<OwnedJson>,
    /// Where the step began. Leave it out for a teleport, which crosses nothing.
    from: Option<Position>,
    to: Position,
    /// The last reply's `zones`, even if empty. Absent: the zones that hold `from`, or none if that is absent too.
    #[schema(value_type = Option<Vec<String>>)]
    zones: Option<Vec<CompactString>>,
}

impl MoveRequest {
    fn has_valid_id(&self) -> bool {
        let is_text_or_number = |json: &str| json.starts_with(|first: char| matches!(first, '"' | '-' | '0'..='9'));
        self.id.as_ref().is_none_or(|id| is_text_or_number(&id.0))
    }

    fn parts(&self) -> MoveParts<'_, CompactString> {
        (self.from, self.to, self.zones.as_deref())
    }
}

/// Find who entered, left or crossed which zones
///
/// The server keeps nothing between calls: send each mover's `zones` back with its next move. All the moves are
/// answered from one snapshot. With `tag`, a mover leaves any zone that has none of the tags.
///
/// With `format=binary`, the body is each move's `from` and `to`; then a `u32` for each move, which counts its `zones`
/// (0xFFFFFFFF if they are absent); then a `u32` for each of those, an index into `ids`; then the JSON `{"ids": […]}`.
/// The reply has the same form, with no points, and four lists for each move: `zones`, `entered`, `left` and `crossed`.
#[utoipa::path(post, path = "/transitions", tag = "tracking", params(BatchQuery),
    request_body(content(
        (TransitionsRequest = "application/json", example = json!({
            "exit_margin": 0.5, "moves": [{"id": "cat", "from": [1, 1], "to": [20, 1], "zones": ["pond"]}]
        })),
        ("application/octet-stream"),
    )),
    responses((status = 200, description = "What each move changed.", content(
        (TransitionsReply = "application/json", example = json!({
            "results": [{"id": "cat", "zones": ["meadow"], "entered": ["meadow"], "left": ["pond"], "crossed": ["bridge"]}]
        })),
        ("application/octet-stream"),
    ))))]
fn track_moves(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let BatchQuery { packed, n, tracking } = request.query()?;
    match (packed.reader()?, n) {
        (Some(points), Some(count)) => track_packed(request, points, count, &tracking, budget),
        (Some(_), None) => Err(Error::invalid("n", "n is required with format=binary: the number of moves")),
        (None, Some(_)) => Err(needs_binary("n")),
        (None, None) => track_listed(request, tracking, budget),
    }
}

fn track_listed(request: &Request, tracking: Tracking, budget: &mut Budget) -> Result<Plan> {
    let body: TransitionsRequest = request.json(budget)?;
    let (moves, tracking) = (body.moves.called("moves")?, tracking.joined(body.tracking)?);
    if let Some(at) = moves.iter().position(|step| !step.has_valid_id()) {
        return Err(Error::invalid(format!("moves[{at}].id"), "a move's id must be text or a number"));
    }

    let mut draft = Draft::with_capacity((1 + moves.len()) * RESULT_BYTES);
    draft.raw(r#"{"results":["#);
    let (world, options) = (tracking.zones.world(request), tracking.options());
    world.each_transition(moves.iter().map(MoveRequest::parts), &options, budget, |at, transition, budget| {
        write(&mut draft, moves[at].id.as_ref(), transition)?;
        draft.count_bytes(budget)
    })?;
    finish(request, &tracking.zones, draft, budget)
}

fn track_packed(
    request: &Request,
    points: Points,
    count: usize,
    tracking: &Tracking,
    budget: &mut Budget,
) -> Result<Plan> {
    let (world, options) = (tracking.zones.world(request), tracking.options());
    let tracker = Tracker::new(world, &options)?;
    let moves = points.moves(request.body, count, world, budget)?;

    budget.spend(moves.ids.len() * LOOKUP_STEPS)?;
    let mut named = budget.vec_with_capacity(moves.ids.len())?;
    named.extend(moves.ids.iter().map(|id| tracker.identify(id)));
    let identify = |&index: &Integer, _| named[value_of(index)];

    let mut lists = PackedLists::new(4 * count, world.len().min(2 * count), budget)?;
    tracker.track(moves.ends.as_chunks().0, moves.zones(), identify, budget, |_, transition, budget| {
        let Transition { zones, entered, left, gone, crossed } = transition;
        for length in [zones.len(), entered.len(), left.len() + gone.len(), crossed.len()] {
            lists.add_length(length);
        }
        lists.add_zones(zones, budget)?;
        lists.add_zones(entered, budget)?;
        lists.add_zones(left, budget)?;
        gone.iter().try_for_each(|id| lists.add_item(Named::Gone(id), budget))?;
        lists.add_zones(crossed, budget)
    })?;
    finish(request, &tracking.zones, lists.into_draft(budget)?, budget)
}

fn write(draft: &mut Draft, id: Option<&OwnedJson>, transition: &Transition) -> Result<()> {
    draft.raw("{");
    if let Some(id) = id {
        draft.raw(r#""id":"#);
        draft.raw(&id.0);
        draft.raw(",");
    }
    draft.raw(r#""zones":["#);
    draft.id_items(&transition.zones);
    draft.end_list();
    let Transition { entered, left, gone, crossed, .. } = transition;
    if entered.len() + left.len() + gone.len() + crossed.len() == 0 {
        draft.raw(r#","entered":[],"left":[],"crossed":[]},"#);
        return Ok(());
    }
    draft.raw(r#","entered":["#);
    draft.id_items(entered);
    draft.end_list();
    draft.raw(r#","left":["#);
    draft.id_items(left);
    gone.iter().try_for_each(|id| draft.text_item(id))?;
    draft.end_list();
    draft.raw(r#","crossed":["#);
    draft.id_items(crossed);
    draft.end_list();
    draft.raw("},");
    Ok(())
}

fn mover_id_schema() -> ObjectBuilder {
    let kinds = SchemaType::from_iter([Type::String, Type::Number]);
    ObjectBuilder::new().schema_type(kinds).description(Some("The caller's name for the mover, echoed as it was sent."))
}

/// Stands in the spec for the reply.
struct TransitionsReply;

impl PartialSchema for TransitionsReply {
    fn schema() -> RefOr<Schema> {
        let result = id_lists_schema(&[
            ("zones", "The zones that the mover is now in, in `/locate`'s order. Send them with its next move."),
            ("entered", "Those of them that it was not in."),
            ("left", "Those that it was in and is not, including any that were deleted, moved or retagged."),
            ("crossed", "Those whose interior the step passed through, and that it neither began nor ended in."),
        ]);
        let results = ArrayBuilder::new().items(result.property("id", mover_id_schema()));
        let results = results.description(Some("One for each move, in order."));
        ObjectBuilder::new().property("results", results).required("results").into()
    }
}

impl ToSchema for TransitionsReply {}
