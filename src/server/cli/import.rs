//! `zonekeeper import`: follows each file's references here, and has a running server store its zones.

mod parts;

use std::fmt::Write as _;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde::Deserialize;

use super::client::{Client, ClientFlags};
use super::progress::Progress;
use super::{Failure, spelling};
use crate::import::{self, Format, ReadOptions};
use crate::limits::Limits;
use crate::server::disk::{self, Disk};
use crate::zone::Plane;

const PATIENCE: Duration = Duration::from_secs(600);
const STANDARD_INPUT: &str = "-";
/// Of each kind, unless `--all` is given.
const ROWS: usize = 30;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ImportFlags {
    /// Unity scenes or prefabs, Godot scenes, Tiled maps, LDtk projects, GeoJSON, WKT, CSV or zones; `-` reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The files' format [default: told from the content]
    #[arg(long, env = "ZONEKEEPER_IMPORT_FORMAT")]
    format: Option<Format>,
    /// The world that every zone goes to [default: the one that it names, else `default`]
    #[arg(long, env = "ZONEKEEPER_WORLD")]
    world: Option<String>,
    /// A tag to add to every zone; may repeat
    #[arg(long, env = "ZONEKEEPER_TAG")]
    tag: Vec<String>,
    /// The plane of every zone
    #[arg(long, env = "ZONEKEEPER_PLANE", value_parser = ["xy", "xz", "yz"])]
    plane: Option<String>,
    /// Text that starts every id
    #[arg(long, env = "ZONEKEEPER_PREFIX")]
    prefix: Option<String>,
    /// The name under which to import the file; "" for none, which deletes nothing [default: the file's name]
    #[arg(long, env = "ZONEKEEPER_SOURCE")]
    source: Option<String>,
    /// Also import this tile layer's tiles as a zone; may repeat, and `*` is every layer
    #[arg(long, env = "ZONEKEEPER_TILE_LAYER", value_name = "NAME")]
    tile_layer: Vec<String>,
    /// Also make the zone `walkable`: the level's navigation regions, or else its extent, less what is solid
    #[arg(long, env = "ZONEKEEPER_WALKABLE", value_parser = clap::builder::FalseyValueParser::new())]
    walkable: bool,
    /// Import points, and objects of no size, as circles of this radius
    #[arg(long, env = "ZONEKEEPER_POINT_RADIUS", value_name = "RADIUS")]
    point_radius: Option<f64>,
    /// Show what would happen, and store nothing
    #[arg(long, env = "ZONEKEEPER_DRY_RUN", value_parser = clap::builder::FalseyValueParser::new())]
    dry_run: bool,
    /// List every zone and skipped object, however many there are
    #[arg(long, env = "ZONEKEEPER_ALL", value_parser = clap::builder::FalseyValueParser::new())]
    all: bool,
    #[command(flatten)]
    client: ClientFlags,
}

impl ImportFlags {
    fn read_options(&self) -> ReadOptions {
        let plane = [Plane::Xy, Plane::Xz, Plane::Yz].into_iter().find(|plane| self.plane == Some(plane.to_string()));
        let (format, tile_layers) = (self.format, self.tile_layer.clone());
        ReadOptions { format, tile_layers, walkable: self.walkable, point_radius: self.point_radius, plane }
    }
}

#[derive(Default, Deserialize)]
struct Reply {
    zones: Vec<Stored>,
    deleted: Vec<String>,
    skipped: Vec<Skipped>,
    #[serde(default)]
    warnings: Vec<String>,
    created: usize,
    changed: usize,
}

#[derive(Deserialize)]
struct Stored {
    id: String,
    tags: Vec<String>,
    area: f64,
    vertex_count: usize,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Skipped {
    name: String,
    reason: String,
}

pub fn run(flags: ImportFlags) -> Result<ExitCode, Failure> {
    match flags.source.as_deref() {
        None => disk::check_sources(&flags.files)?,
        Some(source) if !source.is_empty() && flags.files.len() > 1 => {
            return Err("--source names one file; under one name, each file would replace the zones of the last".into());
        }
        Some(_) => {}
    }
    let client = Client::new(flags.client.clone(), PATIENCE)?;
    let mut status = ExitCode::SUCCESS;
    for path in &flags.files {
        match upload(&client, path, &flags) {
            // A reader that has seen enough, such as `head`, is no reason to leave the other files out.
            Ok(reply) => drop(io::stdout().write_all(report(path, &reply, &flags).as_bytes())),
            Err(failure) => {
                eprintln!("error: {}: {}", path.display(), printable(&failure.to_string()));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

fn upload(client: &Client, path: &Path, flags: &ImportFlags) -> Result<Reply, Failure> {
    let reading = Progress::start(format!("reading {}", path.display()));
    let (body, format, name) = if path == Path::new(STANDARD_INPUT) {
        let mut body = Vec::new();
        io::stdin().read_to_end(&mut body)?;
        (body, flags.format, String::new())
    } else {
        // The server may allow larger zones than the default, and it is the one to refuse.
        let mut limits = Limits::default();
        limits.vertices.max = limits.total_vertices.max;
        let (body, format) =
            import::upload_for(path, &Disk, &flags.read_options(), &limits, &mut disk::budget(&limits))?;
        (body, Some(format), disk::source_of(path))
    };
    drop(reading);

    let format = format.map(spelling);
    let point_radius = flags.point_radius.map(|radius| radius.to_string());
    let parameters = [
        ("format", format.as_deref()),
        ("world", flags.world.as_deref()),
        ("plane", flags.plane.as_deref()),
        ("prefix", flags.prefix.as_deref()),
        ("walkable", flags.walkable.then_some("true")),
        ("point_radius", point_radius.as_deref()),
        ("dry_run", flags.dry_run.then_some("true")),
    ];
    let given = parameters.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let tags = flags.tag.iter().map(|tag| ("tag", tag.as_str()));
    let tile_layers = flags.tile_layer.iter().map(|name| ("tile_layer", name.as_str()));
    let query: Vec<_> = given.chain(tags).chain(tile_layers).collect();
    let _storing = Progress::start(format!("storing {} ({:.1} MB)", path.display(), body.len() as f64 / 1e6));
    let send = |body: &[u8], source: &str| -> Result<Reply, Failure> {
        let query = [&query[..], &[("source", source)]].concat();
        let reply = io::BufReader::new(client.post("/import", &query, body)?.into_reader());
        Ok(serde_json::from_reader(reply).map_err(|cause| format!("the server's reply cannot be read: {cause}"))?)
    };
    let source = flags.source.as_deref().unwrap_or(&name);
    let failure = match send(&body, source) {
        // A prefix must reach the ids in a composed zone's steps too, which takes the whole file.
        Err(failure) if parts::is_too_much_at_once(&failure) && flags.prefix.is_none() => failure,
        outcome => return outcome,
    };
    let definitions = parts::definitions(&body, source).ok_or(failure)?;
    Ok(joined(parts::send_all(&definitions, |part| send(part, ""))?))
}

fn joined(parts: Vec<Reply>) -> Reply {
    let note =
        format!("the file was too large for one request, so it went in {} parts, and deleted nothing", parts.len());
    let mut whole = Reply { warnings: vec![note], ..Reply::default() };
    for part in parts {
        whole.zones.extend(part.zones);
        whole.created += part.created;
        whole.changed += part.changed;
    }
    whole
}

fn report(path: &Path, reply: &Reply, flags: &ImportFlags) -> String {
    let Reply { zones, deleted, skipped, warnings, created, changed } = reply;
    let most = if flags.all { usize::MAX } else { ROWS };
    let stored = zones.iter().map(|zone| {
        let tags = if zone.tags.is_empty() { String::new() } else { format!(", tags: {}", zone.tags.join(", ")) };
        let warning = zone.warnings.first().map(|warning| format!("; repaired: {warning}")).unwrap_or_default();
        (&zone.id, format!("{} vertices, area {}{tags}{warning}", zone.vertex_count, rounded(zone.area)))
    });
    let sections: [(_, _, Vec<_>); 3] = [
        ("stored", zones.len(), stored.take(most).collect()),
        ("deleted", deleted.len(), deleted.iter().take(most).map(|id| (id, "no longer in the file".into())).collect()),
        ("skipped", skipped.len(), skipped.iter().take(most).map(|row| (&row.name, row.reason.clone())).collect()),
    ];
    let names = sections.iter().flat_map(|(_, _, rows)| rows).map(|(name, _)| name.chars().count());
    let width = names.max().unwrap_or_default().min(40);
    let mut text = String::new();
    // Writing to a string cannot fail.
    for (kind, count, rows) in &sections {
        for (name, detail) in rows {
            let _ = writeln!(text, "{kind:7}  {:width$}  {}", printable(name), printable(detail));
        }
        if *count > rows.len() {
            let _ = writeln!(text, "{kind:7}  … and {} more; --all lists them", count - rows.len());
        }
    }
    for warning in warnings {
        let _ = writeln!(text, "warning  {}", printable(warning));
    }
    let _ = writeln!(
        text,
        "{}: {} zone{} ({created} new, {changed} changed), {} deleted, {} skipped{}",
        path.display(),
        zones.len(),
        if zones.len() == 1 { "" } else { "s" },
        deleted.len(),
        skipped.len(),
        if flags.dry_run { "; a dry run, so nothing was stored" } else { "" }
    );
    text
}

/// To six significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// A level's names must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
