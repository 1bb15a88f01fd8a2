//! The list of worlds.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::error::Result;
use crate::server::http::App;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::reply::Json;
use crate::zone::{Plane, WorldBounds, WorldName};

const STEPS_PER_WORLD: usize = 64;

pub fn router() -> Routes {
    Routes::new().read(routes!(list_worlds))
}

#[derive(Deserialize)]
struct NoParams {}

#[derive(Serialize, ToSchema)]
struct WorldSummary<'a> {
    name: &'a WorldName,
    plane: Plane,
    zone_count: usize,
    bounds: WorldBounds,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"worlds": [
    {"name": "default", "plane": "xy", "zone_count": 1, "bounds": {"min": {"x": 0, "y": 0}, "max": {"x": 10, "y": 10}}}
]})))]
struct WorldList<'a> {
    worlds: Vec<WorldSummary<'a>>,
}

/// List the worlds
///
/// A world exists for as long as it has a zone.
#[utoipa::path(get, path = "/worlds", tag = "zones",
    responses((status = 200, description = "Every world, by name.", body = WorldList)))]
async fn list_worlds(State(app): State<App>, _: Params<NoParams>) -> Result<Json> {
    let atlas = app.store.snapshot().clone();
    // There are no more worlds than zones.
    app.run(atlas.totals().zones * STEPS_PER_WORLD, move |_| {
        let worlds = atlas.worlds().map(|world| WorldSummary {
            name: world.name(),
            plane: world.plane(),
            zone_count: world.len(),
            bounds: world.plane().to_world_bounds(world.bounds()),
        });
        Json::of(&WorldList { worlds: worlds.collect() })
    })
    .await
}
