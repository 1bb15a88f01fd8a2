//! The questions that a game asks each tick, about all of a world's zones at once.

mod draft;
mod locate;
mod transitions;

use std::sync::Arc;

use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;

use self::draft::Draft;
use crate::atlas::{Atlas, World};
use crate::error::Result;
use crate::geometry::{Budget, Exhausted};
use crate::http::App;
use crate::http::app::ON_THE_SPOT;
use crate::input::Position;
use crate::limits::Limits;
use crate::zone::{Place, Plane};

/// A question works in up to this many times the bytes of its body, for the shortest way to write a move.
const WORKING_FACTOR: usize = 28;

pub fn router() -> OpenApiRouter<App> {
    locate::router().merge(transitions::router())
}

/// Replies with what `question`, whose body has `body_bytes`, makes of one snapshot.
///
/// Even one point may lie in a million zones, and only asking tells. So a short question is tried on the spot with
/// a small budget, and asked again as a heavy job if that runs out.
async fn answer<F>(app: &App, body_bytes: usize, question: F) -> Result<Response>
where
    F: Fn(&Atlas, &Limits, &mut Budget) -> Result<Draft> + Send + 'static,
{
    let attempt = (body_bytes <= ON_THE_SPOT)
        .then(|| question(&app.store.snapshot(), &app.limits, &mut app.budget_of(ON_THE_SPOT)));
    let draft = match attempt {
        Some(Ok(draft)) => draft,
        Some(Err(error)) if error != Exhausted::Work.into() => return Err(error),
        _ => {
            let (atlas, limits) = (Arc::clone(&app.store.snapshot()), app.limits.clone());
            app.run_in(body_bytes.saturating_mul(WORKING_FACTOR), move |budget| question(&atlas, &limits, budget))
                .await?
        }
    };
    draft.send(app).await
}

/// Reads `position` in the plane of `world`. A world with no zones has none yet, so any that fits will do.
#[inline]
fn resolve(world: Option<&World>, position: &Position) -> Result<Place> {
    let fitting = || [Plane::Xz, Plane::Yz].into_iter().find(|plane| plane.resolve(position).is_ok());
    world.map(World::plane).or_else(fitting).unwrap_or_default().resolve(position)
}
