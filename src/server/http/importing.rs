//! Imports the files of `--zones` at start-up.

use std::path::PathBuf;
use std::sync::Arc;

use super::App;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::import::{self, Batch, ImportOptions, ImportOutcome};
use crate::server::disk::{self, Disk};
use crate::server::store::Written;

/// Imports the files of `--zones`, each as `zonekeeper import` would.
pub async fn import_files(app: &App, paths: &[PathBuf]) -> Result<(), String> {
    disk::check_sources(paths)?;
    for path in paths {
        import_file(app, path.clone()).await.map_err(|error| format!("--zones {}: {error}", path.display()))?;
    }
    Ok(())
}

async fn import_file(app: &App, path: PathBuf) -> Result<()> {
    let (atlas, source) = (Arc::clone(&app.store.snapshot()), disk::source_of(&path));
    let options = ImportOptions { source: Some(source.clone()), ..ImportOptions::default() };
    // Nobody is being served yet, so there is no deadline.
    let reading = tokio::task::spawn_blocking(move || {
        let limits = atlas.limits();
        let level = import::read_file(&path, &Disk, &options.read, limits, &mut disk::budget(limits))?;
        Batch::prepare(level, &options, &atlas, false, &mut Budget::unlimited())
    });
    let batch = Arc::new(reading.await.map_err(Error::internal)??);
    let planned = batch.clone();
    let Written { before, after, .. } = app.store.write(move |transaction| planned.make_in(transaction)).await?;
    for skipped in &batch.skipped {
        tracing::info!(file = ?source, name = ?skipped.name, reason = ?skipped.reason, "skipped an object");
    }
    for warning in &batch.warnings {
        tracing::info!(file = ?source, warning = ?warning, "some zones are approximate");
    }
    let deleted = batch.outcomes(&before, &after).iter().filter(|zone| zone.outcome == ImportOutcome::Deleted).count();
    let (zones, skipped) = (batch.zones.len(), batch.skipped.len());
    tracing::info!(file = ?source, zones, deleted, skipped, "imported");
    Ok(())
}
