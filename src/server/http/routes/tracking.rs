//! The questions that a game asks each tick, about all of a world's zones at once.

mod draft;
mod locate;
mod nearby;
mod overlap;
mod packed;
mod transitions;

use axum::response::Response;

use self::draft::Draft;
use crate::atlas::Atlas;
use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limits;
use crate::server::http::App;
use crate::server::http::body::PARSED_FACTOR;
use crate::server::http::declare::Routes;
use crate::server::http::lanes::Lane;
use crate::server::http::memory::ROOM_FOR_A_BODY;

/// A question works in up to this many times the bytes of its body, for the shortest way to write a move.
const WORKING_FACTOR: usize = 28;

/// The largest bodies worth trying inline, and as a brief job.
const BODY_BYTES: [usize; 2] = [16 << 10, 1 << 20];

pub fn router() -> Routes {
    locate::router().merge(transitions::router()).merge(overlap::router()).merge(nearby::router())
}

/// Replies with what `question`, whose body has `body_bytes`, makes of one snapshot.
///
/// Even one point may lie in a million zones, so the size of the work is not known beforehand.
async fn answer<F>(app: &App, body_bytes: usize, question: F) -> Result<Response>
where
    F: Fn(&Atlas, &Limits, &mut Budget) -> Result<Draft> + Send + 'static,
{
    let shared = app.clone();
    let ask = move |budget: &mut Budget| {
        budget.set_aside(body_bytes.saturating_mul(PARSED_FACTOR).saturating_sub(ROOM_FOR_A_BODY));
        question(&shared.store.snapshot(), &shared.limits, budget)?.finish(budget)
    };
    let draft = app.attempt(Lane::of(body_bytes, BODY_BYTES), body_bytes.saturating_mul(WORKING_FACTOR), ask);
    Draft::send(draft.await?, app).await
}
