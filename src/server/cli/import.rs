//! `zonekeeper import`: follows each file's references here, and has a running server store its zones.

mod report;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use self::report::{Reply, printable, report};
use super::client::{Client, ClientFlags, Refusal};
use super::progress;
use super::{Failure, spelling};
use crate::error::{Code, Error};
use crate::import::{self, Format, ImportOptions, ReadOptions};
use crate::limits::Limits;
use crate::server::disk::{self, Disk, Whereabouts};
use crate::zone::Plane;

/// Long enough for a server to compile all the zones that it may hold.
const PATIENCE: Duration = Duration::from_secs(3600);
const STANDARD_INPUT: &str = "-";

/// How often an import is sent to a server that is busy, and the pause before the second time, which then doubles.
const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(500);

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
    /// It is the file that was imported under this name before, even if it has moved or is wholly changed
    #[arg(long, env = "ZONEKEEPER_SAME_FILE", value_parser = clap::builder::FalseyValueParser::new())]
    same_file: bool,
    /// Do not keep --walkable and --tile-layer from the file's last import
    #[arg(long, env = "ZONEKEEPER_FORGET_OPTIONS", value_parser = clap::builder::FalseyValueParser::new())]
    forget_options: bool,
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
    /// The options that decide how a level is read.
    fn options(&self) -> ImportOptions {
        let read = ReadOptions {
            format: self.format,
            tile_layers: self.tile_layer.clone(),
            walkable: self.walkable,
            point_radius: self.point_radius,
            plane: [Plane::Xy, Plane::Xz, Plane::Yz].into_iter().find(|plane| self.plane == Some(plane.to_string())),
            ..ReadOptions::default()
        };
        let (prefix, same_file) = (self.prefix.clone().unwrap_or_default(), self.same_file);
        ImportOptions { prefix, same_file, forget_options: self.forget_options, read, ..ImportOptions::default() }
    }

    /// The parameters that say which file it is, and where it goes.
    fn identity(&self, path: &Path) -> Parameters {
        let is_on_disk = path != Path::new(STANDARD_INPUT);
        // A file that is given a name is known by that name, wherever it is.
        let whereabouts = (is_on_disk && self.source.is_none()).then(|| Whereabouts::of(path));
        present([
            ("world", self.world.clone()),
            ("prefix", self.prefix.clone()),
            ("source", self.source.clone().or_else(|| is_on_disk.then(|| disk::source_of(path)))),
            ("path", whereabouts.as_ref().map(|it| it.full_path.clone())),
            ("project_path", whereabouts.and_then(|it| it.project_path)),
            ("same_file", if_set(self.same_file)),
        ])
    }

    /// The other parameters.
    fn settings(&self, format: Option<Format>) -> Parameters {
        let mut parameters = present([
            ("format", format.map(spelling)),
            ("plane", self.plane.clone()),
            ("walkable", if_set(self.walkable)),
            ("forget_options", if_set(self.forget_options)),
            ("point_radius", self.point_radius.map(|radius| radius.to_string())),
            ("dry_run", if_set(self.dry_run)),
        ]);
        parameters.extend(self.tag.iter().map(|tag| ("tag", tag.clone())));
        parameters.extend(self.tile_layer.iter().map(|name| ("tile_layer", name.clone())));
        parameters
    }
}

type Parameters = Vec<(&'static str, String)>;

fn present(parameters: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Parameters {
    parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn if_set(flag: bool) -> Option<String> {
    flag.then(|| "true".into())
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
    let identity = flags.identity(path);
    let reading = progress::show(format!("reading {}", path.display()));
    let (body, format) = if path == Path::new(STANDARD_INPUT) {
        let mut body = Vec::new();
        io::stdin().read_to_end(&mut body)?;
        (body, flags.format)
    } else {
        // The server may allow more than the default, and it is the one to refuse.
        let mut limits = Limits::default();
        limits.vertices.max = limits.total_vertices.max;
        let options =
            || read_options(client, &identity, flags).map_err(|cause| Error::new(Code::Internal, cause.to_string()));
        let (body, format) =
            import::upload_for(path, &Disk, flags.format, options, &limits, &mut disk::budget(&limits))?;
        (body, Some(format))
    };
    drop(reading);

    let _storing = progress::show(format!("storing {} ({:.1} MB)", path.display(), body.len() as f64 / 1e6));
    let may_be_large = !import::is_level(&body, format)?;
    send(client, &[identity, flags.settings(format)].concat(), &body, may_be_large)
}

/// How to read a level: as the flags say, and with what the server remembers of its last import. A dry run of an empty
/// file asks for that.
fn read_options(client: &Client, identity: &Parameters, flags: &ImportFlags) -> Result<ReadOptions, Failure> {
    let parameters = [&identity[..], &[("dry_run", "true".into())]].concat();
    let reply = send(client, &parameters, br#"{"zones":[],"worlds":[]}"#, false)?;
    Ok(flags.options().remembering(reply.earlier_options.as_ref()).read)
}

/// Makes one import, which is stored wholly or not at all, so it is safe to send again. One that is too much for an
/// ordinary request is sent again as a large one.
fn send(client: &Client, parameters: &Parameters, body: &[u8], may_be_large: bool) -> Result<Reply, Failure> {
    let mut is_large = may_be_large && body.len() > Limits::default().body.max;
    let mut attempts = 0;
    loop {
        let query = parameters.iter().map(|(name, value)| (*name, value.as_str()));
        let query: Vec<_> = query.chain(is_large.then_some(("large", "true"))).collect();
        let failure = match client.post("/import", &query, body) {
            Ok(reply) => {
                let reply = serde_json::from_reader(io::BufReader::new(reply.into_reader()));
                return Ok(reply.map_err(|cause| format!("the server's reply cannot be read: {cause}"))?);
            }
            Err(failure) => failure,
        };
        let Some(Refusal { code, detail, .. }) = failure.downcast_ref() else { return Err(failure) };
        attempts += 1;
        if may_be_large && !is_large && (code == Code::TooLarge.label() || detail.contains("--compute-timeout")) {
            is_large = true;
        } else if code == Code::Overloaded.label() && attempts < ATTEMPTS {
            std::thread::sleep(FIRST_PAUSE * 2_u32.pow(attempts - 1));
        } else if code == Code::StoreUnavailable.label() {
            return Err(failure);
        } else {
            return Err(format!("{failure}; nothing was stored").into());
        }
    }
}
