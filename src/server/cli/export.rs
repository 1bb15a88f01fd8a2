//! `zonekeeper export`: writes a running server's zones to a file or to standard output.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use super::client::{Client, ClientFlags};
use super::progress::Progress;
use super::{Failure, spelling};
use crate::import::ExportFormat;

const PATIENCE: Duration = Duration::from_secs(60);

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
    /// The file to write, which is replaced only by a whole export [default: standard output]
    #[arg(long, short, env = "ZONEKEEPER_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(flags: ExportFlags) -> Result<ExitCode, Failure> {
    let format = spelling(flags.format);
    let tags = flags.tag.iter().map(|tag| ("tag", tag.as_str()));
    let query: Vec<_> = [("format", format.as_str()), ("world", &flags.world)].into_iter().chain(tags).collect();
    let mut reply = Client::new(flags.client, PATIENCE)?.get("/export", &query)?.into_reader();
    match &flags.output {
        Some(path) => {
            replace(path, &mut reply).map_err(|cause| format!("cannot export to {}: {cause}", path.display()))?
        }
        None => match io::copy(&mut reply, &mut io::stdout().lock()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                return Err(format!("the export broke off: {cause}").into());
            }
            _ => {}
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn replace(path: &Path, content: &mut impl Read) -> io::Result<()> {
    let _progress = Progress::start(format!("writing {}", path.display()));
    // A device or a pipe is written to, not replaced.
    if path.exists() && !path.is_file() {
        return io::copy(content, &mut File::create(path)?).map(drop);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut file = File::create_new(&partial)?;
    let outcome = io::copy(content, &mut file).and_then(|_| file.sync_all()).and_then(|()| fs::rename(&partial, path));
    outcome.inspect_err(|_| drop(fs::remove_file(&partial)))
}
