//! Moving inside a zone's allowed area. Each kind of move has three routes: one query by `GET`, a batch in one zone by
//! `POST`, and a batch across zones.

mod batch;
mod nearest;
mod path;
pub mod plain;
mod raycast;
mod request;
mod trail;
mod wander;

use crate::api::route::Route;

pub fn routes() -> Vec<Route> {
    [nearest::routes(), raycast::routes(), path::routes(), wander::routes()].concat()
}
