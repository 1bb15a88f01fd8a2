//! Loads the files of `--zones` at start-up.

use std::path::PathBuf;
use std::sync::Arc;

use crate::atlas::{Atlas, FileLocation, Transaction};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::import::{self, Batch, ImportOptions, ImportOutcome};
use crate::limits::Limits;
use crate::server::app::App;
use crate::server::disk::{self, Disk, Whereabouts};
use crate::server::store::Written;

const CLASH: &str = "a zone of the file clashes with another write, which stays; import the file to overrule that";

/// Applies what has changed in each file of `--zones` since the store last loaded it.
pub async fn import_files(app: &App, paths: &[PathBuf]) -> Result<(), String> {
    disk::check_sources(paths)?;
    for path in paths {
        import_file(app, path.clone())
            .await
            .map_err(|error| format!("--zones {}: {}", path.display(), error.for_operator()))?;
    }
    Ok(())
}

async fn import_file(app: &App, path: PathBuf) -> Result<()> {
    let (atlas, source) = (Arc::clone(&app.store.snapshot()), disk::source_of(&path));
    let Whereabouts { full_path, project_path } = Whereabouts::of(&path);
    let location = Some(FileLocation::new(&full_path, project_path.as_deref()));
    let options =
        ImportOptions { source: Some(source.clone()), location, at_start_up: true, ..ImportOptions::default() };
    // Nobody is being served yet, so there is no deadline.
    let reading = tokio::task::spawn_blocking(move || {
        let limits = atlas.limits();
        let level = import::read_file(&path, &Disk, &options.read, limits, &mut disk::budget(limits))?;
        Batch::prepare(level, &options, &atlas, false, &mut Budget::unlimited())
    });
    let batch = Arc::new(reading.await.map_err(Error::internal)??);
    let planned = batch.clone();
    let (Written { before, after, .. }, effects) = match app
        .store
        .write(move |transaction, now| planned.make_in(transaction, Some(now)))
        .await
    {
        Err(clash) if clash.code != Code::StoreUnavailable && fits_an_empty_store(&batch, app) => {
            tracing::warn!(file = ?source, cause = ?clash.for_operator(), "the file clashes with the store, which stays as it is");
            return Ok(());
        }
        outcome => outcome?,
    };
    for (world, id) in &effects.clashes {
        let (world, id) = (world.as_str(), id.as_str());
        tracing::warn!(file = ?source, world, id, "{CLASH}");
    }
    for skipped in &batch.skipped {
        tracing::info!(file = ?source, name = ?skipped.name, reason = ?skipped.reason, "skipped an object");
    }
    for warning in &batch.warnings {
        tracing::info!(file = ?source, warning = ?warning, "some zones are approximate");
    }
    let outcomes = batch.outcomes(&effects, &before, &after);
    let [created, changed, deleted] = [ImportOutcome::Created, ImportOutcome::Changed, ImportOutcome::Deleted]
        .map(|outcome| outcomes.iter().filter(|zone| zone.outcome == outcome).count());
    let (zones, skipped) = (batch.zones.len(), batch.skipped.len());
    tracing::info!(file = ?source, zones, created, changed, deleted, skipped, "imported");
    Ok(())
}

/// Whether a file that was refused is sound by itself.
fn fits_an_empty_store(batch: &Batch, app: &App) -> bool {
    let empty = Atlas::with_limits(Limits::clone(&app.limits));
    let mut transaction = Transaction::new(&empty);
    batch.make_in(&mut transaction, None).is_ok() && transaction.finish().is_ok()
}
