//! Files in and out.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::zones::precondition::Precondition;
use crate::atlas::{Atlas, Transaction};
use crate::error::{Code, Error, Result};
use crate::import::{
    self, Batch, Export, ExportFormat, ExportOptions, Format, ImportOptions, ImportOutcome, ImportedZone, ReadOptions,
    Skipped, TileLayer,
};
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::composed::Measurements;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::memory::Counted;
use crate::server::http::reply::{Json, Revision, typed};
use crate::server::http::stream::CHUNK_BYTES;
use crate::server::store::Written;
use crate::zone::{Plane, Summary, WorldName, Zone, ZoneId};

/// What a point of a ring takes in a reply, while that is being written.
const BYTES_PER_RING_POINT: usize = 128;

const EVERY_WORLD: &str = "*";

pub fn router() -> Routes {
    Routes::new().write(routes!(import_file)).read(routes!(export_zones))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ImportParams {
    /// Absent, it is told from the content.
    #[param(inline)]
    format: Option<Format>,
    /// Where every zone goes. Absent, a zone goes to the world that it names, or to `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// Added to every zone; may repeat.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// The plane of every zone.
    #[param(inline)]
    plane: Option<Plane>,
    /// Starts every id.
    prefix: Option<String>,
    /// Names the file. Importing it again also deletes the zones that it no longer has, but not those it skipped.
    source: Option<String>,
    /// Also import this tile layer's tiles as a zone; may repeat. `*` is every layer.
    #[serde(default)]
    #[param(required = false)]
    tile_layer: Vec<String>,
    /// Also make the composed zone `walkable`: the level's navigation regions, or else its extent, less what is `solid`.
    walkable: Option<bool>,
    /// Import points, and objects of no size, as circles of this radius.
    point_radius: Option<f64>,
    /// Answer without storing.
    dry_run: Option<bool>,
    /// The `plan` of a dry run. The import goes ahead only if it would do exactly what that one answered.
    plan: Option<String>,
    /// Add each zone's outline to its summary.
    rings: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Imported<'a> {
    /// Every zone of the file, in its order.
    zones: Vec<Summary<'a>>,
    /// The zones that an earlier version of the file had.
    deleted: Vec<&'a ZoneId>,
    skipped: &'a [Skipped],
    /// Every tile layer of the file, imported or not.
    tile_layers: &'a [TileLayer],
    /// Where the zones are not exactly what the game has.
    warnings: &'a [String],
    /// How many of `zones` are new.
    created: usize,
    /// How many of `zones` differ from what was stored.
    changed: usize,
    /// Each zone that is new, differs or is deleted, with its world.
    changes: Vec<ImportChange<'a>>,
    /// The format that the file was read as.
    #[schema(value_type = String)]
    format: Format,
    /// Only from a dry run. Send it as `plan` to import exactly this, or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    plan: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ImportChange<'a> {
    world: &'a WorldName,
    id: &'a ZoneId,
    /// `created`, `changed` or `deleted`.
    change: &'static str,
    /// The revision of the zone that was there, if one was.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    replaces: Option<u64>,
}

impl<'a> ImportChange<'a> {
    fn of(ImportedZone { world, id, outcome }: &'a ImportedZone, before: &Atlas) -> Option<Self> {
        let change = match outcome {
            ImportOutcome::Created => "created",
            ImportOutcome::Changed => "changed",
            ImportOutcome::Deleted => "deleted",
            ImportOutcome::Unchanged => return None,
        };
        let replaces = before.get(world.as_str(), id.as_str()).map(|zone| zone.revision());
        Some(Self { world, id, change, replaces })
    }
}

/// Import a level or a file of zones.
///
/// The body is a Unity scene or prefab, a Godot scene, a Tiled map, an LDtk project, GeoJSON, WKT, CSV with a WKT
/// column, or zone definitions. All of its zones are stored, or none. The server opens no file that an upload names:
/// objects that need one, such as layers whose tile set is not embedded, are listed in `skipped`.
#[utoipa::path(post, path = "/import", tag = "files", params(ImportParams),
    request_body(content = String, content_type = "application/octet-stream", example = "POLYGON ((20 0, 30 0, 30 10, 20 0))"),
    responses(
        (status = 200, description = "What was stored, deleted and skipped", body = Imported, example = json!({
            "zones": [{
                "id": "zone", "name": "", "world": "default", "plane": "xy", "tags": [], "priority": 0,
                "properties": {}, "area": 50, "bounds": {"min": {"x": 20, "y": 0}, "max": {"x": 30, "y": 10}},
                "vertex_count": 3, "triangle_count": 1, "revision": 1, "warnings": []
            }],
            "deleted": [], "skipped": [], "tile_layers": [], "warnings": [], "created": 1, "changed": 0,
            "changes": [{"world": "default", "id": "zone", "change": "created"}], "format": "wkt"
        })),
        (status = 409, description = "`zone_exists`: an id is taken by a zone from another source; or `plane_mismatch`"),
        (status = 412, description = "`revision_mismatch`: the import is no longer as `plan` says. `If-Match` does not apply here."),
        (status = 422, description = "`invalid_file`, also for a file with no zone; or `invalid_geometry`")))]
async fn import_file(
    State(app): State<App>,
    Params(params): Params<ImportParams>,
    precondition: Precondition,
    body: Body,
) -> Result<(Revision, Json)> {
    precondition.check_collection()?;
    let ImportParams {
        format,
        world,
        tag: tags,
        plane,
        prefix,
        source,
        tile_layer,
        walkable,
        point_radius,
        dry_run,
        plan,
        rings,
    } = params;
    let read =
        ReadOptions { format, tile_layers: tile_layer, walkable: walkable.unwrap_or_default(), point_radius, plane };
    let options = ImportOptions { world, tags, prefix: prefix.unwrap_or_default(), source, read };
    let (dry_run, rings) = (dry_run.unwrap_or_default(), rings.unwrap_or_default());
    let (file, store) = (body.for_compiling(), app.store.clone());
    let batch = app.compile(body.len(), move |budget| {
        let atlas = Arc::clone(&store.snapshot());
        let level = import::read(&file, &options.read, atlas.limits(), budget)?;
        let batch = Batch::prepare(level, &options, &atlas, dry_run, budget)?;
        if rings {
            let vertices = batch.zones.iter().map(Zone::vertex_count).sum();
            atlas.limits().points.check(vertices).map_err(|error| error.at("rings"))?;
            budget.allocate(vertices * BYTES_PER_RING_POINT)?;
        }
        Ok(Counted::new(batch, budget))
    });
    let batch = Arc::new(batch.await?);
    let planned = batch.clone();
    let import = move |transaction: &mut Transaction| {
        if plan.as_ref().is_some_and(|plan| *plan != planned.plan(transaction.before())) {
            let detail = "the file, its options or its stored zones have changed since that plan; make another dry run";
            return Err(Error::new(Code::RevisionMismatch, detail).at("plan"));
        }
        planned.make_in(transaction)
    };
    let written = if dry_run { app.store.rehearse(import).await? } else { app.store.write(import).await? };
    let revision = Revision(written.revision);
    let mut composed = Measurements::after_write(rings);
    for zone in batch.zones.iter().filter(|zone| zone.is_composed()) {
        composed.add(&app, written.after.world_or_empty(zone.written_to().as_str()), zone).await?;
    }
    // The write is done, so a full queue of heavy jobs must not turn its reply into a refusal.
    let reply = tokio::task::spawn_blocking(move || imported(&batch, &written, &composed, dry_run));
    Ok((revision, reply.await.map_err(Error::internal)??))
}

fn imported(
    batch: &Batch,
    Written { before, after, .. }: &Written,
    composed: &Measurements,
    is_dry_run: bool,
) -> Result<Json> {
    let outcomes = batch.outcomes(before, after);
    let having = |outcome| outcomes.iter().filter(move |zone| zone.outcome == outcome);
    let in_file = outcomes.iter().filter_map(|zone| {
        let world = after.world(zone.world.as_str())?;
        Some(composed.summary(world, world.get(zone.id.as_str())?))
    });
    Json::of(&Imported {
        zones: in_file.collect(),
        deleted: having(ImportOutcome::Deleted).map(|zone| &zone.id).collect(),
        skipped: &batch.skipped,
        tile_layers: &batch.tile_layers,
        warnings: &batch.warnings,
        created: having(ImportOutcome::Created).count(),
        changed: having(ImportOutcome::Changed).count(),
        changes: outcomes.iter().filter_map(|zone| ImportChange::of(zone, before)).collect(),
        format: batch.format,
        plan: is_dry_run.then(|| batch.plan(before)),
    })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportParams {
    /// The default is `default`; `*` is every world.
    world: Option<String>,
    /// Only zones with this tag; may repeat, for any of them.
    #[serde(default)]
    #[param(required = false)]
    tag: Vec<String>,
    /// The default is `zones`.
    #[param(inline)]
    format: Option<ExportFormat>,
}

/// Export zones as a file that imports to the same zones.
///
/// It is of one moment, however long it takes to send. In GeoJSON, each feature's geometry is the zone's outline in
/// world coordinates, and its `zonekeeper` member holds the definition.
#[utoipa::path(get, path = "/export", tag = "files", params(ExportParams),
    responses((status = 200, description = "`{\"zones\":[definitions]}`, or a GeoJSON FeatureCollection", content(
        (Object = "application/json", example = json!({"zones": [{"id": "pond", "world": "default", "polygon": [[0, 0], [10, 0], [0, 10]]}]})),
        (Object = "application/geo+json")))))]
async fn export_zones(State(app): State<App>, Params(params): Params<ExportParams>) -> Result<Response> {
    let ExportParams { world, tag, format } = params;
    let world = match world.as_deref() {
        Some(EVERY_WORLD) => None,
        name => Some(WorldName::parse(name.unwrap_or(WorldName::DEFAULT))?),
    };
    let format = format.unwrap_or_default();
    let mut export = Export::new(&app.store.snapshot(), &ExportOptions { world, tags: tag, format });
    let body = app.stream(move |out, budget| export.write(out, CHUNK_BYTES, budget)).await?;
    Ok(typed(if format == ExportFormat::Geojson { "application/geo+json" } else { "application/json" }, body))
}
