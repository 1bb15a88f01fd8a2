//! Who entered, left or crossed which zones?

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use utoipa_axum::routes;

use super::answer;
use super::draft::{Draft, id_lists_schema};
use super::packed::{Integer, PackedLists, Points, value_of};
use crate::atlas::{Atlas, LOOKUP_STEPS, Move, Named, Tracker, Transition, TransitionOptions};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input;
use crate::position::Position;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::options::{Width, either};
use crate::server::http::packed::{Format, Layout, needs_binary};
use crate::zone::{Plane, WorldName};

/// A guess at the bytes that a result takes in a reply.
const RESULT_BYTES: usize = 80;

pub fn router() -> Routes {
    Routes::new().read(routes!(track_moves))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TransitionsParams {
    /// With `binary`, the body is each move's `from` and `to`, as packed little-endian numbers; then a `u32` for each
    /// move, which counts its `zones` (0xFFFFFFFF if they are absent); then a `u32` for each of those, an index into
    /// `ids`; then the JSON `{"ids": […]}`. The reply has the same form, with no points, and four lists for each move:
    /// `zones`, `entered`, `left` and `crossed`.
    #[param(inline)]
    format: Option<Format>,
    /// How many moves a packed body has.
    n: Option<usize>,
    /// The size of a packed number. The default is `f64`.
    #[param(inline)]
    precision: Option<Width>,
    /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
    #[param(minimum = 2, maximum = 3)]
    dims: Option<u32>,
    /// With `dims=2`, the axes that the numbers are meant as. A world of another plane refuses them.
    #[param(inline)]
    plane: Option<Plane>,
    /// Adds to the body's `tag`.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// As in the body.
    #[param(minimum = 0)]
    exit_margin: Option<f64>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct TransitionsRequest {
    moves: Vec<MoveRequest>,
    /// A mover stays in a zone until it is more than this far outside, across the plane or in height. Default 0.
    #[schema(minimum = 0)]
    exit_margin: Option<f64>,
    /// Only zones with any of these tags. A mover leaves any other.
    #[serde(default)]
    tag: Vec<String>,
    /// It must agree with the `world` parameter, if both are given.
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct MoveRequest {
    #[schema(schema_with = mover_id_schema)]
    id: Option<Box<RawValue>>,
    /// Where the step began. Leave it out for a teleport, which crosses nothing.
    from: Option<Position>,
    to: Position,
    /// The last reply's `zones`, even if empty. Absent: the zones that hold `from`, or none if that is absent too.
    zones: Option<Vec<String>>,
}

impl MoveRequest {
    fn has_valid_id(&self) -> bool {
        let is_text_or_number = |json: &str| json.starts_with(|first: char| matches!(first, '"' | '-' | '0'..='9'));
        self.id.as_ref().is_none_or(|id| is_text_or_number(id.get()))
    }

    fn as_move(&self) -> Move<'_> {
        Move { from: self.from, to: self.to, zones: self.zones.as_deref() }
    }
}

/// Find who entered, left or crossed which zones
///
/// The server keeps nothing between calls: send each mover's `zones` back with its next move. All the moves are
/// answered from one snapshot.
#[utoipa::path(post, path = "/transitions", tag = "tracking", params(TransitionsParams),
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
async fn track_moves(
    State(app): State<App>,
    Params(params): Params<TransitionsParams>,
    body: Body,
) -> Result<Response> {
    if let Some(points) = Points::of(Layout::of(params.format, params.precision, params.dims)?, params.plane)? {
        return answer(&app, body.len(), move |atlas, _, budget| track_packed(atlas, &params, points, &body, budget))
            .await;
    } else if params.n.is_some() {
        return Err(needs_binary("n"));
    }
    answer(&app, body.len(), move |atlas, limits, budget| {
        let request: TransitionsRequest = input::from_json(&body, limits)?;
        let options = TransitionOptions {
            tags: request.tag.into_iter().chain(params.tag.iter().cloned()).collect(),
            exit_margin: either("exit_margin", params.exit_margin, request.exit_margin)?.unwrap_or_default(),
        };
        let name = WorldName::agreed(request.world, params.world.as_ref())?;
        if let Some(at) = request.moves.iter().position(|step| !step.has_valid_id()) {
            return Err(Error::invalid(format!("moves[{at}].id"), "a move's id must be text or a number"));
        }

        let mut draft = Draft::with_capacity((1 + request.moves.len()) * RESULT_BYTES);
        draft.raw(r#"{"results":["#);
        let (world, moves) = (atlas.world_or_empty(WorldName::or_default(&name)), request.moves.iter());
        world.each_transition(moves.map(MoveRequest::as_move), &options, budget, |at, transition, budget| {
            write(&mut draft, request.moves[at].id.as_deref(), transition)?;
            draft.count_bytes(budget)
        })?;
        draft.end_list();
        draft.raw("}");
        Ok(draft.with_warnings(&atlas.warnings(&name, &options.tags)))
    })
    .await
}

fn track_packed(
    atlas: &Atlas,
    params: &TransitionsParams,
    points: Points,
    body: &[u8],
    budget: &mut Budget,
) -> Result<Draft> {
    let count = params.n.ok_or_else(|| Error::invalid("n", "n is required with format=binary: the number of moves"))?;
    let world = atlas.world_or_empty(WorldName::or_default(&params.world));
    let options = TransitionOptions { tags: params.tag.clone(), exit_margin: params.exit_margin.unwrap_or_default() };
    let tracker = Tracker::new(world, &options)?;
    let moves = points.moves(body, count, world, budget)?;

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
    let mut draft = lists.into_draft(budget)?;
    draft.end_list();
    draft.raw("}");
    Ok(draft.with_warnings(&atlas.warnings(&params.world, &options.tags)))
}

fn write(draft: &mut Draft, id: Option<&RawValue>, transition: &Transition) -> Result<()> {
    draft.raw("{");
    if let Some(id) = id {
        draft.raw(r#""id":"#);
        draft.raw(id.get());
        draft.raw(",");
    }
    draft.raw(r#""zones":["#);
    draft.id_items(&transition.zones);
    draft.end_list();
    draft.raw(r#","entered":["#);
    draft.id_items(&transition.entered);
    draft.end_list();
    draft.raw(r#","left":["#);
    draft.id_items(&transition.left);
    transition.gone.iter().try_for_each(|id| draft.text_item(id))?;
    draft.end_list();
    draft.raw(r#","crossed":["#);
    draft.id_items(&transition.crossed);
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
