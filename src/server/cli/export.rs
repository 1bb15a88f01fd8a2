//! `zonekeeper export`: writes a running server's zones to a file or to standard output.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde::Deserialize;

use super::client::{Client, ClientFlags};
use super::progress;
use super::{Failure, spelling};
use crate::import::ExportFormat;

const PATIENCE: Duration = Duration::from_secs(60);

const WORLDS_NAMED: usize = 20;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExportFlags {
    #[arg(long, env = "ZONEKEEPER_EXPORT_FORMAT", default_value = "zones", help = "The file's format")]
    format: ExportFormat,
    /// The world to export, or '*' for all of them
    #[arg(long, env = "ZONEKEEPER_WORLD", default_value = "default")]
    world: String,
    /// Only zones with this tag; may repeat, for any of them
    #[arg(long, env = "ZONEKEEPER_TAG")]
    tag: Vec<String>,
    /// The file to write. Only an earlier export is replaced, and only by a whole one [default: standard output]
    #[arg(long, short, env = "ZONEKEEPER_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    client: ClientFlags,
}

#[derive(Deserialize)]
struct World {
    name: String,
}

pub fn run(flags: ExportFlags) -> Result<ExitCode, Failure> {
    let format = spelling(flags.format);
    let tags = flags.tag.iter().map(|tag| ("tag", tag.as_str()));
    let query: Vec<_> = [("format", format.as_str()), ("world", &flags.world)].into_iter().chain(tags).collect();
    let client = Client::new(flags.client, PATIENCE)?;
    if flags.world != "*" {
        check_world(&client, &flags.world)?;
    }
    let mut reply = client.get("/export", &query)?.into_reader();
    match &flags.output {
        Some(path) => replace(path, &mut reply, flags.world == "*")
            .map_err(|cause| format!("cannot export to {}: {cause}", path.display()))?,
        None => match io::copy(&mut reply, &mut io::stdout().lock()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                return Err(format!("the export broke off: {cause}").into());
            }
            _ => {}
        },
    }
    Ok(ExitCode::SUCCESS)
}

/// Refuses a world that does not exist while others do.
fn check_world(client: &Client, name: &str) -> Result<(), Failure> {
    #[derive(Deserialize)]
    struct Listing {
        worlds: Vec<World>,
    }
    let Listing { worlds } = serde_json::from_reader(BufReader::new(client.get("/worlds", &[])?.into_reader()))?;
    if worlds.is_empty() || worlds.iter().any(|world| world.name == name) {
        return Ok(());
    }
    let mut names = Vec::from_iter(worlds.iter().take(WORLDS_NAMED).map(|world| world.name.as_str())).join(", ");
    if worlds.len() > WORLDS_NAMED {
        names += &format!(" and {} more", worlds.len() - WORLDS_NAMED);
    }
    Err(format!("the server has no world {name:?}, but it has {names}; give one as --world, or --world '*' for all")
        .into())
}

fn replace(path: &Path, content: &mut impl Read, is_of_all_worlds: bool) -> io::Result<()> {
    let _progress = progress::show(format!("writing {}", path.display()));
    // A device or a pipe is written to, not replaced.
    if path.exists() && !path.is_file() {
        return io::copy(content, &mut File::create(path)?).map(drop);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut file = File::create_new(&partial)?;
    let mut write = || {
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
            // Only root may give a file away, and anyone else's export is their own.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(&file, Some(old.uid()), Some(old.gid())).ok();
            }
        }
        io::copy(content, &mut file)?;
        file.sync_all()?;
        if path.metadata().is_ok_and(|old| old.len() > 0)
            && let Some(loss) = loss_in_replacing(&path, &partial, is_of_all_worlds)?
        {
            return Err(io::Error::other(format!("{loss}; delete it first to replace it")));
        }
        fs::rename(&partial, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// Why it is likely a mistake to put the export `new` in the place of the file `old`.
fn loss_in_replacing(old: &Path, new: &Path, is_of_all_worlds: bool) -> io::Result<Option<&'static str>> {
    Ok(match worlds_in(old)?.map(|worlds| worlds.len()) {
        None => Some("the file is not an export"),
        Some(2..) if !is_of_all_worlds => {
            Some("the export is of one world, without --world '*', and the file has several")
        }
        Some(1..) if worlds_in(new)?.is_none_or(|worlds| worlds.is_empty()) => {
            Some("the export has no zones, and the file has some")
        }
        Some(_) => None,
    })
}

/// The worlds that an export in either format has zones for. `None` if the file is something else.
fn worlds_in(path: &Path) -> io::Result<Option<BTreeSet<String>>> {
    #[derive(Deserialize)]
    struct Export {
        #[serde(alias = "features")]
        zones: Vec<Entry>,
        #[serde(default)]
        worlds: Vec<World>,
    }
    #[derive(Deserialize)]
    struct Entry {
        world: Option<String>,
        /// A GeoJSON feature has its definition in `zonekeeper.definition`.
        #[serde(alias = "zonekeeper")]
        definition: Option<Box<Entry>>,
    }
    fn world_of(entry: Entry) -> Option<String> {
        entry.definition.map_or(entry.world, |inner| world_of(*inner))
    }
    let Export { zones, worlds } = match serde_json::from_reader(BufReader::new(File::open(path)?)) {
        Ok(export) => export,
        Err(cause) if cause.is_io() => return Err(cause.into()),
        Err(_) => return Ok(None),
    };
    Ok(zones.into_iter().map(world_of).chain(worlds.into_iter().map(|world| Some(world.name))).collect())
}
