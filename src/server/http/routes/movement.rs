//! Moving inside a zone's allowed area. Each route answers one query by `GET`, and a batch by `POST`, in one
//! zone or across zones.

mod job;
mod nearest;
mod parameters;
mod path;
mod raycast;
mod request;
mod trail;
mod wander;

use utoipa_axum::routes;

use crate::server::http::declare::Routes;

pub fn router() -> Routes {
    Routes::new()
        .read(routes!(nearest::find_nearest, nearest::find_nearest_in_batch))
        .read(routes!(raycast::cast_ray, raycast::cast_rays))
        .read(routes!(path::find_path, path::find_paths))
        .read(routes!(wander::wander_once, wander::wander_in_batch))
        .read(routes!(nearest::find_nearest_across_zones))
        .read(routes!(raycast::cast_rays_across_zones))
        .read(routes!(path::find_paths_across_zones))
        .read(routes!(wander::wander_across_zones))
}
