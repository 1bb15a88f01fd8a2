//! Puts a file's zones in the store: the one path for an upload and for `--zones`.

use std::path::PathBuf;
use std::sync::Arc;

use super::App;
use crate::atlas::Atlas;
use crate::error::{Error, Result};
use crate::geometry::Budget;
use crate::import::{self, Batch, Level, Options, ReadOptions};
use crate::limits::Limits;
use crate::server::disk::{self, Disk};
use crate::server::store::{Change, Written};
use crate::zone::{WorldName, Zone};

pub(super) fn prepare(
    level: Level,
    options: Options,
    atlas: &Atlas,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Batch> {
    Batch::prepare(level, options, |world| zones_of(atlas, world), limits, budget)
}

pub(super) async fn store(app: &App, batch: Arc<Batch>, dry_run: bool) -> Result<Written> {
    let plan = move |atlas: &Atlas| {
        let delete = |zone: &Zone| Change::Delete(zone.world().clone(), zone.id().clone());
        let mut changes: Vec<Change> = stale(&batch, atlas).into_iter().map(delete).collect();
        for zone in &batch.zones {
            let stored = atlas.get(zone.world().as_str(), zone.id().as_str());
            if stored.map_or(Ok(true), |stored| Batch::replaces(zone, stored))? {
                changes.push(Change::Put(zone.clone()));
            }
        }
        Ok(changes)
    };
    if dry_run { app.store.rehearse(plan).await } else { app.store.write(plan).await }
}

pub(super) fn stale<'a>(batch: &Batch, atlas: &'a Atlas) -> Vec<&'a Zone> {
    batch.stale(|world| zones_of(atlas, world))
}

fn zones_of<'a>(atlas: &'a Atlas, world: &WorldName) -> impl Iterator<Item = &'a Zone> + use<'a> {
    atlas.world(world.as_str()).into_iter().flat_map(|world| world.zones_after(None)).map(|zone| &**zone)
}

/// Imports the files of `--zones`, each as `zonekeeper import` would.
pub async fn import_files(app: &App, paths: &[PathBuf]) -> Result<(), String> {
    disk::check_sources(paths)?;
    for path in paths {
        import_file(app, path.clone()).await.map_err(|error| format!("--zones {}: {error}", path.display()))?;
    }
    Ok(())
}

async fn import_file(app: &App, path: PathBuf) -> Result<()> {
    let (atlas, limits, source) = (Arc::clone(&app.store.snapshot()), app.limits.clone(), disk::source_of(&path));
    let options = Options { source: Some(source.clone()), ..Options::default() };
    // Nobody is being served yet, so there is no deadline, and no reason for a low priority.
    let reading = tokio::task::spawn_blocking(move || {
        let level = import::read_file(&path, &Disk, &ReadOptions::default(), &limits, &mut disk::budget(&limits))?;
        prepare(level, options, &atlas, &limits, &mut Budget::unlimited())
    });
    let batch = Arc::new(reading.await.map_err(Error::internal)??);
    let Written { before, .. } = store(app, batch.clone(), false).await?;
    for skipped in &batch.skipped {
        tracing::info!(file = ?source, name = ?skipped.name, reason = ?skipped.reason, "skipped an object");
    }
    let (zones, deleted, skipped) = (batch.zones.len(), stale(&batch, &before).len(), batch.skipped.len());
    tracing::info!(file = ?source, zones, deleted, skipped, "imported");
    Ok(())
}
