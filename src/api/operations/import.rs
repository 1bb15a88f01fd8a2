//! Stores the zones of a level, or of a file of zones.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::api::plan::{Report, Write, Written};
use crate::api::read::Request;
use crate::api::reply::{Reply, Summaries};
use crate::api::route::{Route, route};
use crate::atlas::{Atlas, FileLocation, RecordedOptions};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::import::{
    self, Batch, Bundle, Effects, Format, ImportOptions, ImportOutcome, ImportedZone, ReadOptions, Skipped, TileLayer,
};
use crate::input;
use crate::limits::{Limit, Limits};
use crate::zone::{Plane, Summary, WorldName, Zone, ZoneId};

/// What a point of a ring takes in a reply, while that is being written.
const BYTES_PER_RING_POINT: usize = 128;

const MAX_PATH: Limit = Limit::fixed(4096, "bytes in a path");

pub fn routes() -> Vec<Route> {
    let is_large = |query: &str| Ok(input::from_query::<ImportParams>(query)?.large == Some(true));
    vec![Route { is_large, ..route!(Write, import_file) }]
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
    /// Starts every id. It may have 64 characters, and also goes into the steps of the file's composed zones.
    prefix: Option<String>,
    /// The level's path among several files. The body is then `{"files": {path: content in base64}}`.
    file: Option<String>,
    /// Names the file. Importing it again also deletes the zones that it made and no longer has, but not those it skipped.
    source: Option<String>,
    /// The file's full path, which tells it from others of its name. Only a hash of it and its last folder are kept.
    path: Option<String>,
    /// With `path`, the file's path from the root of its project, by which it is known in another checkout.
    project_path: Option<String>,
    /// It is the file that was imported under this `source` before, even if it has moved or is wholly changed.
    same_file: Option<bool>,
    /// Do not keep `walkable`, `tile_layer`, `solid` and `not_solid` from the file's last import.
    forget_options: Option<bool>,
    /// Lifts the limits on one request's body, work and time, for any format but a level's. Only one runs at a time.
    large: Option<bool>,
    /// Also import this tile layer's tiles as a zone; may repeat. `*` is every layer.
    #[serde(default)]
    #[param(required = false)]
    tile_layer: Vec<String>,
    /// Also make the composed zone `walkable`: the level's navigation regions, or else its extent, less what is `solid`.
    walkable: Option<bool>,
    /// What blocks in this game, over our own rules: the name of a layer, object, property, custom data, enum tag, grid
    /// value or group, or physics layer. `name=value` matches one value. May repeat.
    #[serde(default)]
    #[param(required = false)]
    solid: Vec<String>,
    /// What does not block, in the same way. It wins over `solid`.
    #[serde(default)]
    #[param(required = false)]
    not_solid: Vec<String>,
    /// Import points, and objects of no size, as circles of this radius.
    point_radius: Option<f64>,
    /// Answer without storing.
    dry_run: Option<bool>,
    /// The `plan` of a dry run. The import goes ahead only if it would do exactly what that one answered.
    plan: Option<String>,
    /// Add each zone's outline to its summary.
    rings: Option<bool>,
    /// Add each zone's definition to its summary.
    definitions: Option<bool>,
}

impl ImportParams {
    fn options(&self) -> Result<ImportOptions> {
        for (name, path) in [("path", &self.path), ("project_path", &self.project_path)] {
            MAX_PATH.check(path.as_ref().map_or(0, String::len)).map_err(|error| error.at(name))?;
        }
        let read = ReadOptions {
            format: self.format,
            tile_layers: self.tile_layer.clone(),
            walkable: self.walkable.unwrap_or_default(),
            solid: self.solid.clone(),
            not_solid: self.not_solid.clone(),
            point_radius: self.point_radius,
            plane: self.plane,
            ..ReadOptions::default()
        };
        Ok(ImportOptions {
            world: self.world.clone(),
            tags: self.tag.clone(),
            prefix: self.prefix.clone().unwrap_or_default(),
            source: self.source.clone(),
            same_file: self.same_file.unwrap_or_default(),
            forget_options: self.forget_options.unwrap_or_default(),
            location: self.path.as_ref().map(|path| FileLocation::new(path, self.project_path.as_deref())),
            read,
            ..ImportOptions::default()
        })
    }
}

#[derive(Serialize, ToSchema)]
struct Imported<'a> {
    /// Every zone of the file, in its order.
    zones: Vec<Summary<'a>>,
    /// The zones that an earlier version of the file had.
    deleted: Vec<&'a ZoneId>,
    /// The zones that it replaces, and that something else had changed.
    overwritten: Vec<&'a ZoneId>,
    skipped: &'a [Skipped],
    /// Every tile layer of the file, imported or not.
    tile_layers: &'a [TileLayer],
    /// Where the zones are not exactly what the game has.
    warnings: Vec<&'a String>,
    /// The marks in the file that `solid` and `not_solid` could name, the likeliest first.
    candidates: &'a [String],
    /// How many of `zones` are new.
    created: usize,
    /// How many of `zones` differ from what was stored.
    changed: usize,
    /// How many copies of worlds an export has brought back.
    copies: usize,
    /// Each zone that is new, differs or is deleted, with its world.
    changes: Vec<ImportChange<'a>>,
    /// The format that the file was read as.
    #[schema(value_type = String)]
    format: Format,
    /// Only from a dry run. Send it as `plan` to import exactly this, or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    plan: Option<String>,
    /// The options that the file was last imported with, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    earlier_options: Option<&'a RecordedOptions>,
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
/// column, zone definitions, or an export. All of its zones are stored, or none. Objects that need another file, such as
/// a tile set or a prefab, are listed in `skipped`, unless it is sent too: see `file`. The server opens none of its own.
#[utoipa::path(post, path = "/import", tag = "files", params(ImportParams),
    request_body(content = String, content_type = "application/octet-stream", example = "POLYGON ((20 0, 30 0, 30 10, 20 0))"),
    responses(
        (status = 200, description = "What was stored, deleted and skipped", body = Imported, example = json!({
            "zones": [{
                "id": "zone", "name": "", "world": "default", "plane": "xy", "tags": [], "priority": 0,
                "properties": {}, "area": 50, "bounds": {"min": {"x": 20, "y": 0}, "max": {"x": 30, "y": 10}},
                "vertex_count": 3, "triangle_count": 1, "revision": 1, "warnings": []
            }],
            "deleted": [], "overwritten": [], "skipped": [], "tile_layers": [], "warnings": [], "candidates": [], "created": 1, "changed": 0,
            "copies": 0,
            "changes": [{"world": "default", "id": "zone", "change": "created"}], "format": "wkt"
        })),
        (status = 404, description = "`world_not_found`: the world has expired."),
        (status = 409, description = "`zone_exists`: an id is taken by a zone from elsewhere, or the file cannot be told from another of its name; or `plane_mismatch`"),
        (status = 412, description = "`revision_mismatch`: the import is no longer as `plan` says. `If-Match` does not apply here."),
        (status = 422, description = "`invalid_file`, also for a file with no zone, or no ground for `walkable`; or `invalid_geometry`")))]
fn import_file(request: &Request, budget: &mut Budget) -> Result<Write> {
    let params: ImportParams = request.query()?;
    request.precondition.check_collection()?;
    let options = params.options()?;
    let batch = prepare(request, &params, &options, budget)?;
    let [is_dry_run, rings, definitions] =
        [params.dry_run, params.rings, params.definitions].map(Option::unwrap_or_default);
    if definitions {
        budget.allocate(batch.zones.iter().map(|zone| zone.definition_json().len()).sum())?;
    }
    if rings {
        let vertices = batch.zones.iter().map(Zone::vertex_count).sum();
        request.limits().points.check(vertices).map_err(|error| error.at("rings"))?;
        budget.allocate(vertices * BYTES_PER_RING_POINT)?;
    }
    let mut composed: Vec<_> = batch.zones.iter().filter(|zone| zone.is_composed()).map(Zone::address).collect();
    let write = Write::new(move |transaction, now| {
        let effects = batch.make_in(transaction, Some(now))?;
        if params.plan.is_some_and(|plan| plan != batch.plan(&effects, transaction.before())) {
            let detail = "the file, its options or its stored zones have changed since that plan; make another dry run";
            return Err(Error::new(Code::RevisionMismatch, detail).at("plan"));
        }
        composed.extend(effects.mended.iter().cloned());
        let report = Report::new(move |written, summaries| {
            imported(&batch, &options, &effects, written, summaries, is_dry_run, definitions)
        });
        Ok(report.describing(composed, rings).slow())
    });
    Ok(Write { is_dry_run, ..write })
}

/// Reads the file and compiles its zones, with the options that were `asked` for and those that the store remembers.
fn prepare(request: &Request, params: &ImportParams, asked: &ImportOptions, budget: &mut Budget) -> Result<Batch> {
    let mut limits = Limits::clone(request.limits());
    if params.large == Some(true) {
        if params.file.is_some() || import::is_level(request.body, asked.read.format)? {
            return Err(Error::invalid("large", "a level cannot be sent as a large import; use `zonekeeper import`"));
        }
        limits.body = limits.large_body();
    }
    let mut options = asked.clone().remembering(asked.earlier(request.atlas()));
    options.read.walkable &= params.walkable != Some(false);
    let level = match &params.file {
        Some(path) => Bundle::from_json(request.body, path, budget)?.read_level(&options.read, &limits, budget)?,
        None => import::read(request.body, &options.read, &limits, budget)?,
    };
    Batch::prepare(level, &options, request.atlas(), params.dry_run == Some(true), budget)
}

fn imported(
    batch: &Batch,
    options: &ImportOptions,
    effects: &Effects,
    Written { before, after, .. }: &Written,
    summaries: &Summaries,
    is_dry_run: bool,
    has_definitions: bool,
) -> Result<Reply> {
    let outcomes = batch.outcomes(effects, before, after);
    let having = |outcome| outcomes.iter().filter(move |zone| zone.outcome == outcome);
    let in_file = outcomes.iter().filter_map(|zone| {
        let world = after.world(zone.world.as_str())?;
        let summary = summaries.of(world, world.get(zone.id.as_str())?);
        Some(if has_definitions { summary.with_definition() } else { summary })
    });
    Reply::json(&Imported {
        zones: in_file.collect(),
        deleted: having(ImportOutcome::Deleted).map(|zone| &zone.id).collect(),
        overwritten: effects.overwritten.iter().map(|(_, id)| id).collect(),
        skipped: &batch.skipped,
        tile_layers: &batch.tile_layers,
        warnings: batch.warnings.iter().chain(&effects.warnings).collect(),
        candidates: &batch.candidates,
        created: having(ImportOutcome::Created).count(),
        changed: having(ImportOutcome::Changed).count(),
        copies: effects.copies_made,
        changes: outcomes.iter().filter_map(|zone| ImportChange::of(zone, before)).collect(),
        format: batch.format,
        plan: is_dry_run.then(|| batch.plan(effects, before)),
        earlier_options: options.earlier(before),
    })
}
