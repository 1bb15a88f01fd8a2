//! The questions that a game asks each tick, about all of a world's zones at once.

mod draft;
mod locate;
mod transitions;

use axum::response::Response;

use self::draft::Draft;
use crate::atlas::{Atlas, World};
use crate::error::Result;
use crate::geometry::Budget;
use crate::input::Position;
use crate::limits::Limits;
use crate::server::http::App;
use crate::server::http::declare::Routes;
use crate::server::http::lanes::Lane;
use crate::zone::{Place, Plane};

/// A question works in up to this many times the bytes of its body, for the shortest way to write a move.
const WORKING_FACTOR: usize = 28;

/// The largest bodies worth trying on the spot, and as a brief job.
const BODY_BYTES: [usize; 2] = [16 << 10, 1 << 20];

pub fn router() -> Routes {
    locate::router().merge(transitions::router())
}

/// Replies with what `question`, whose body has `body_bytes`, makes of one snapshot.
///
/// Even one point may lie in a million zones, so only asking tells how long it takes.
async fn answer<F>(app: &App, body_bytes: usize, question: F) -> Result<Response>
where
    F: Fn(&Atlas, &Limits, &mut Budget) -> Result<Draft> + Send + 'static,
{
    let shared = app.clone();
    let ask = move |budget: &mut Budget| question(&shared.store.snapshot(), &shared.limits, budget)?.finish(budget);
    let draft = app.attempt(Lane::of(body_bytes, BODY_BYTES), body_bytes.saturating_mul(WORKING_FACTOR), ask);
    Draft::send(draft.await?, app).await
}

/// Reads `position` in the plane of `world`. A world with no zones has none yet, so any that fits will do.
#[inline]
fn resolve(world: Option<&World>, position: &Position) -> Result<Place> {
    let fitting = || [Plane::Xz, Plane::Yz].into_iter().find(|plane| plane.resolve(position).is_ok());
    world.map(World::plane).or_else(fitting).unwrap_or_default().resolve(position)
}

fn resolve_all(world: Option<&World>, points: &[Position]) -> Result<Vec<Place>> {
    let alone = |(at, point)| resolve(None, point).map_err(|error| error.within(format_args!("points[{at}]")));
    match world {
        Some(world) => world.plane().resolve_all("points", points),
        None => points.iter().enumerate().map(alone).collect(),
    }
}
