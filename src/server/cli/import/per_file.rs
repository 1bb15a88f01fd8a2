//! `--world-per-file`: a whole game's levels, each to a world of its own, several at a time.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::report::{Reply, report};
use super::summary::summary;
use super::upload::Upload;
use super::{ImportFlags, STANDARD_INPUT, complain};
use crate::import::{SharedFiles, id_from_name};
use crate::server::cli::client::Client;
use crate::server::cli::{Failure, progress};

/// While some files wait for the server's disk, others are read.
const WORKERS: usize = 4;

pub fn run(client: &Client, flags: &ImportFlags) -> Result<ExitCode, Failure> {
    let worlds = worlds_of(flags)?;
    let (bar, next) = (progress::count(worlds.len()), AtomicUsize::new(0));
    let work = || {
        let (shared, mut outcomes) = (SharedFiles::default(), Vec::new());
        while let Some((path, world)) = worlds.get(next.fetch_add(1, Ordering::Relaxed)) {
            let upload = Upload { client, flags, path, world: Some(world), shared: &shared, shows_progress: false };
            outcomes.push((*path, upload.make().map_err(|failure| failure.to_string())));
            bar.inc(1);
        }
        outcomes
    };
    let mut outcomes: Vec<(&Path, Result<Reply, String>)> = std::thread::scope(|scope| {
        let workers = [(); WORKERS].map(|()| scope.spawn(work));
        workers.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    bar.finish_and_clear();

    outcomes.sort_by_key(|(path, _)| *path);
    let mut replies = Vec::new();
    for (path, outcome) in outcomes {
        match outcome {
            Ok(reply) => replies.push((path, reply)),
            Err(failure) => complain(path, &failure),
        }
    }
    let failures = worlds.len() - replies.len();
    let mut text: String =
        replies.iter().filter(|_| flags.all).map(|(path, reply)| report(path, reply, flags)).collect();
    text += &summary(&replies, failures, flags.dry_run);
    drop(io::stdout().write_all(text.as_bytes()));
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each file once, with its world.
fn worlds_of(flags: &ImportFlags) -> Result<Vec<(&Path, String)>, Failure> {
    let (mut worlds, mut owners) = (Vec::new(), HashMap::new());
    for path in &flags.files {
        let name = path.file_stem().filter(|_| path != Path::new(STANDARD_INPUT));
        let world = name.and_then(|name| id_from_name(&name.to_string_lossy()));
        let world = world.ok_or_else(|| format!("{} has no name that a world could take", path.display()))?.to_string();
        match owners.insert(world.clone(), path) {
            None => worlds.push((path.as_path(), world)),
            Some(other) if other == path => {}
            Some(other) => {
                let (other, path) = (other.display(), path.display());
                return Err(
                    format!("{other} and {path} would share the world \"{world}\"; import one with --world").into()
                );
            }
        }
    }
    Ok(worlds)
}
