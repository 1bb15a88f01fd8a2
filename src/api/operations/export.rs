//! Writes zones as a file.

use crate::api::plan::Plan;
use crate::api::read::{Request, Selection, Worlds, fields};
use crate::api::reply::{Body, CHUNK_BYTES, JSON, Reply};
use crate::api::route::{Route, route};
use crate::budget::Budget;
use crate::error::Result;
use crate::import::{Export, ExportFormat, ExportOptions};

pub fn routes() -> Vec<Route> {
    vec![route!(Query, export_zones)]
}

fields! {
    struct ExportQuery {
        zones: Selection as flatten,
        /// The default is `zones`.
        #[schema(inline)]
        format: Option<ExportFormat>,
    }
}

/// Export zones as a file that imports to the same zones and copies.
///
/// It is of one moment, however long it takes to send. In GeoJSON, each feature's geometry is the zone's outline in
/// world coordinates, and its `zonekeeper` member holds the definition. A zone that several worlds share is written
/// once. `worlds` says which worlds are copies, what they share, how long each has left, and which files they came
/// from. There, a copy has the zones of the world `like`, less the ids in `without`, plus the ids that `shares` lists
/// under other worlds, plus those in `zones` that name it.
#[utoipa::path(get, path = "/export", tag = "files", params(ExportQuery),
    responses((status = 200, description = "`{\"zones\":[definitions],\"worlds\":[…]}`, or a GeoJSON FeatureCollection", content(
        (Object = "application/json", example = json!({"zones": [{"id": "pond", "world": "default", "polygon": [[0, 0], [10, 0], [0, 10]]}], "worlds": []})),
        (Object = "application/geo+json")))))]
fn export_zones(request: &Request, budget: &mut Budget) -> Result<Plan> {
    let ExportQuery { zones: Selection { world, tag }, format } = request.query()?;
    let world = match world.unwrap_or_default() {
        Worlds::One(name) => Some(name),
        Worlds::Every => None,
    };
    let format = format.unwrap_or_default();
    let options = ExportOptions { world, tags: tag.into(), format, now: Some(request.host.now()) };
    let mut export = Export::new(request.atlas(), &options, budget)?;
    let body = Body::Chunks(Box::new(move |out, budget| export.write(out, CHUNK_BYTES, budget)));
    Ok(Plan::Reply(Reply::new(if format == ExportFormat::Geojson { "application/geo+json" } else { JSON }, body)))
}
