//! The SQLite back end: one file, one server.

mod backup;
mod file;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior, params};
use sha2::{Digest, Sha256};

pub use self::backup::back_up;
use super::Changed;
use super::backend::{Backend, Fault, migrations_after};
use super::load::{Loader, Stored};
use super::stage::Edit;
use crate::atlas::Atlas;

/// Entry `n` takes a store from format `n` to `n + 1`. Released entries never change.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE head (revision INTEGER NOT NULL) STRICT;
    INSERT INTO head VALUES (0);
    CREATE TABLE zones (
        world TEXT NOT NULL,
        id TEXT NOT NULL,
        revision INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        definition TEXT NOT NULL,
        PRIMARY KEY (world, id)
    ) STRICT;
"];

/// After a large write the log shrinks back to this size.
const LOG_BYTES: i64 = 16 << 20;

pub struct Sqlite {
    connection: Connection,
    /// After `connection`, so that it is released last.
    _lock: File,
}

impl Sqlite {
    pub fn open(path: &Path, empty: &Atlas) -> Result<(Self, Atlas), Fault> {
        let path = file::resolve(path)?;
        file::check_header(&path)?;
        let lock = file::lock(&path)?;
        let had_log = file::beside(&path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let mut connection = Connection::open_with_flags(&path, flags)?;
        // Closing folds a crashed server's log into the file, which a refusal must leave untouched.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
        let atlas = migrate_and_load(&mut connection, MIGRATIONS, empty)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        // Only now, so that a new store's mark is in the file itself, where `check_header` looks.
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES)?;
        Ok((Self { connection, _lock: lock }, atlas))
    }

    fn store(&mut self, before: &Atlas, edits: &[Edit], after: &Atlas) -> Result<(), Fault> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let revisions = [before.revision().cast_signed(), after.revision().cast_signed()];
        if transaction.prepare_cached("UPDATE head SET revision = ?2 WHERE revision = ?1")?.execute(revisions)? != 1 {
            return Err(Fault("another program has changed the file; restart this server to load it".into()));
        }
        for Edit { changed: Changed { revision, world, id, .. }, zone } in edits {
            let (world, id) = (world.as_str(), id.as_str());
            match zone.as_ref().map(|zone| zone.definition_json()) {
                Some(definition) => transaction
                    .prepare_cached("INSERT OR REPLACE INTO zones VALUES (?1, ?2, ?3, ?4, ?5)")?
                    .execute(params![world, id, revision.cast_signed(), checksum(definition), definition])?,
                None => transaction
                    .prepare_cached("DELETE FROM zones WHERE world = ?1 AND id = ?2")?
                    .execute([world, id])?,
            };
        }
        Ok(transaction.commit()?)
    }
}

impl Backend for Sqlite {
    fn commit(&mut self, before: &Atlas, edits: &[Edit], after: &Atlas) -> Result<(), Fault> {
        self.store(before, edits, after).inspect_err(|_| {
            // On a full disk, this gives back the room that the failed write took in the log, if it can.
            self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        })
    }
}

/// One transaction, so a store that is refused is not migrated either.
fn migrate_and_load(connection: &mut Connection, migrations: &[&str], empty: &Atlas) -> Result<Atlas, Fault> {
    // `fullfsync` is what macOS needs for a commit to reach the disk. A container may have nowhere for temporary files.
    connection
        .execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY")
        .map_err(explain)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(explain)?;
    let format = transaction.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(explain)?;
    let pending = migrations_after(format, migrations)?;
    check_integrity(&transaction)?;
    for (migration, format) in pending.iter().zip(format + 1..) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", file::APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", format)?;
    }
    let mut loader = Loader::new(empty);
    read_zones(&transaction, |stored| loader.push(stored))?;
    let revision: i64 = transaction.query_one("SELECT revision FROM head", [], |row| row.get(0)).map_err(damaged)?;
    let atlas = loader.into_atlas(revision.cast_unsigned())?;
    transaction.commit()?;
    Ok(atlas)
}

fn check_integrity(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)).map_err(explain)?;
    if verdict == "ok" { Ok(()) } else { Err(damaged(verdict.replace('\n', " "))) }
}

fn read_zones(connection: &Connection, mut visit: impl FnMut(Stored) -> Result<(), Fault>) -> Result<(), Fault> {
    let mut select =
        connection.prepare("SELECT world, id, revision, definition, checksum FROM zones").map_err(damaged)?;
    for row in select.query_map([], |row| <(String, String, i64, String, i64)>::try_from(row))? {
        let (world, id, revision, definition, expected) = row.map_err(damaged)?;
        if checksum(&definition) != expected {
            return Err(damaged(format!("zone {id:?} of world {world:?} does not match its checksum")));
        }
        visit(Stored { world, id, revision: revision.cast_unsigned(), definition })?;
    }
    Ok(())
}

/// SQLite checks its own structure but not its contents, and one flipped digit would silently move a boundary.
fn checksum(definition: &str) -> i64 {
    Sha256::digest(definition).iter().take(8).fold(0, |sum, &byte| sum << 8 | i64::from(byte))
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault(format!("the file is damaged ({cause}); restore it from a backup"))
}

fn explain(error: rusqlite::Error) -> Fault {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase) => damaged(error),
        _ => error.into(),
    }
}
