//! `zonekeeper import`: follows each file's references here, and has a running server store its zones.

mod per_file;
mod report;
mod summary;
mod upload;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use self::report::{Reply, printable, report};
use self::upload::Upload;
use super::client::{Client, ClientFlags};
use super::{Failure, spelling};
use crate::import::{Format, ImportOptions, ReadOptions, SharedFiles};
use crate::server::disk::{self, Whereabouts};
use crate::zone::Plane;

/// Long enough for a server to compile all the zones that it may hold.
const PATIENCE: Duration = Duration::from_secs(3600);
const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ImportFlags {
    /// Unity, Godot, Tiled or LDtk levels, GeoJSON, WKT, CSV, Wavefront meshes or zones; `-` reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The files' format [default: told from the content]
    #[arg(long, env = "ZONEKEEPER_IMPORT_FORMAT")]
    format: Option<Format>,
    /// The world that every zone goes to [default: the one that it names, else `default`]
    #[arg(long, env = "ZONEKEEPER_WORLD")]
    world: Option<String>,
    /// Import each file into the world that has its name, less the extension
    #[arg(long, env = "ZONEKEEPER_WORLD_PER_FILE", value_parser = clap::builder::FalseyValueParser::new())]
    world_per_file: bool,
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
    /// Do not keep --walkable, --tile-layer, --solid and --not-solid from the file's last import
    #[arg(long, env = "ZONEKEEPER_FORGET_OPTIONS", value_parser = clap::builder::FalseyValueParser::new())]
    forget_options: bool,
    /// Also import this tile layer's tiles as a zone; may repeat, and `*` is every layer
    #[arg(long, env = "ZONEKEEPER_TILE_LAYER", value_name = "NAME")]
    tile_layer: Vec<String>,
    /// Also make the zone `walkable`: the level's navigation regions, or else its extent, less what is solid
    #[arg(long, env = "ZONEKEEPER_WALKABLE", value_parser = clap::builder::FalseyValueParser::new())]
    walkable: bool,
    /// What blocks in this game: a layer, object, property, tag or physics layer, or NAME=VALUE; may repeat
    #[arg(long, env = "ZONEKEEPER_SOLID", value_name = "NAME")]
    solid: Vec<String>,
    /// What does not block, in the same way; may repeat
    #[arg(long, env = "ZONEKEEPER_NOT_SOLID", value_name = "NAME")]
    not_solid: Vec<String>,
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
            solid: self.solid.clone(),
            not_solid: self.not_solid.clone(),
            point_radius: self.point_radius,
            plane: [Plane::Xy, Plane::Xz, Plane::Yz].into_iter().find(|plane| self.plane == Some(plane.to_string())),
            ..ReadOptions::default()
        };
        let (prefix, same_file) = (self.prefix.clone().unwrap_or_default(), self.same_file);
        ImportOptions { prefix, same_file, forget_options: self.forget_options, read, ..ImportOptions::default() }
    }

    /// The parameters that say which file it is, and where it goes.
    fn identity(&self, path: &Path, world: Option<&String>) -> Parameters {
        let is_on_disk = path != Path::new(STANDARD_INPUT);
        // A file that is given a name is known by that name, wherever it is.
        let whereabouts = (is_on_disk && self.source.is_none()).then(|| Whereabouts::of(path));
        present([
            ("world", world.cloned()),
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
        let lists = [
            ("tag", &self.tag),
            ("tile_layer", &self.tile_layer),
            ("solid", &self.solid),
            ("not_solid", &self.not_solid),
        ];
        parameters.extend(lists.into_iter().flat_map(|(name, values)| values.iter().map(move |it| (name, it.clone()))));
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
    let client = Client::new(flags.client.clone(), PATIENCE)?;
    if flags.world_per_file {
        if flags.world.is_some() {
            return Err("give --world or --world-per-file, and not both; ZONEKEEPER_WORLD sets the first".into());
        }
        return per_file::run(&client, &flags);
    }
    match flags.source.as_deref() {
        None => disk::check_sources(&flags.files)?,
        Some(source) if !source.is_empty() && flags.files.len() > 1 => {
            return Err("--source names one file; under one name, each file would replace the zones of the last".into());
        }
        Some(_) => {}
    }
    let (mut status, shared, world) = (ExitCode::SUCCESS, SharedFiles::default(), flags.world.as_ref());
    let mut owners = HashMap::new();
    for path in &flags.files {
        let upload = Upload { client: &client, flags: &flags, path, world, shared: &shared, shows_progress: true };
        match upload.make().and_then(|reply| if flags.dry_run { claim(reply, path, &mut owners) } else { Ok(reply) }) {
            // A reader that has seen enough, such as `head`, is no reason to leave the other files out.
            Ok(reply) => drop(io::stdout().write_all(report(path, &reply, &flags).as_bytes())),
            Err(failure) => {
                complain(path, &failure.to_string());
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

/// A dry run stores nothing, so the server cannot know that an earlier file would have taken an id.
fn claim<'a>(reply: Reply, path: &'a Path, owners: &mut HashMap<[String; 2], &'a Path>) -> Result<Reply, Failure> {
    let names = Vec::from_iter(reply.zones.iter().map(|zone| [zone.world.clone(), zone.id.clone()]));
    for name @ [_, id] in &names {
        if let Some(owner) = owners.get(name).filter(|&&owner| owner != path) {
            let advice = "give each file its own --prefix or --world, or use --world-per-file";
            return Err(format!("{} would have taken the id \"{id}\"; {advice}", owner.display()).into());
        }
    }
    owners.extend(names.into_iter().map(|name| (name, path)));
    Ok(reply)
}

fn complain(path: &Path, failure: &str) {
    eprintln!("error: {}: {}", path.display(), printable(failure));
}
