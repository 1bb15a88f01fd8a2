//! The SQLite back end: one file, one server.

mod backup;
mod file;
mod tables;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

pub use self::backup::back_up;
use self::file::{damaged, explain};
use self::tables::MIGRATIONS;
use super::adoption::{self, Adoption};
use super::backend::{Backend, Fault, migrations_after};
use super::history::StampedAtlas;
use super::load::Loader;
use super::rows::Rows;
use crate::atlas::{Atlas, Commit, StoredAtlas};

/// After a large write the log shrinks back to this size.
const LOG_BYTES: i64 = 16 << 20;

pub struct Sqlite {
    connection: Connection,
    /// After `connection`, so that it is released last.
    _lock: File,
}

impl Sqlite {
    pub fn open(path: &Path, empty: &Atlas) -> Result<(Self, StampedAtlas), Fault> {
        let path = file::resolve(path)?;
        file::check_header(&path)?;
        let lock = file::lock(&path)?;
        let had_log = file::beside(&path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let mut connection = Connection::open_with_flags(&path, flags)?;
        // Closing folds a crashed server's log into the file, which a refusal must leave untouched.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
        let stamped = migrate_and_load(&mut connection, MIGRATIONS, empty)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        // Only now, so that a new store's mark is in the file itself, where `check_header` looks.
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES)?;
        Ok((Self { connection, _lock: lock }, stamped))
    }

    fn store(&mut self, before: &Atlas, commit: &Commit, stamp: i64) -> Result<(), Fault> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (after, sql) =
            (&commit.atlas, "UPDATE head SET revision = ?2, serial = ?3, stamp = ?4 WHERE revision = ?1");
        let [known, revision, serial] = [before.revision(), after.revision(), after.serial()].map(u64::cast_signed);
        if transaction.prepare_cached(sql)?.execute([known, revision, serial, stamp])? != 1 {
            return Err(Fault("another program has changed the file; restart this server to load it".into()));
        }
        tables::write(&transaction, &Rows::of(before, commit)?)?;
        Ok(transaction.commit()?)
    }
}

impl Backend for Sqlite {
    fn commit(&mut self, before: &Atlas, commit: &Commit, stamp: i64) -> Result<(), Fault> {
        self.store(before, commit, stamp).inspect_err(|_| {
            // On a full disk, this gives back the room that the failed write took in the log, if it can.
            self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        })
    }
}

/// One transaction, so a store that is refused is not migrated either.
fn migrate_and_load(connection: &mut Connection, migrations: &[&str], empty: &Atlas) -> Result<StampedAtlas, Fault> {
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
        if format == adoption::FORMAT {
            let mut adoption = Adoption::default();
            tables::read_zones(&transaction, "zones", |stored| adoption.push(stored))?;
            tables::write(&transaction, &Rows { imports: adoption.into_rows()?, ..Rows::default() })?;
        }
        transaction.pragma_update(None, "application_id", file::APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", format)?;
    }
    let stamped = load(&transaction, empty)?;
    transaction.commit()?;
    Ok(stamped)
}

fn load(connection: &Connection, empty: &Atlas) -> Result<StampedAtlas, Fault> {
    let head = connection.query_one("SELECT revision, serial, stamp FROM head", [], |row| row.try_into());
    let (revision, serial, stamp): (i64, i64, i64) = head.map_err(damaged)?;
    let mut stored =
        StoredAtlas { revision: revision.cast_unsigned(), serial: serial.cast_unsigned(), ..StoredAtlas::default() };
    for (table, zones) in [("zones", &mut stored.zones), ("retired", &mut stored.retired)] {
        let mut loader = Loader::new(empty);
        tables::read_zones(connection, table, |stored| loader.push(stored))?;
        *zones = loader.into_zones()?;
    }
    for row in tables::read_worlds(connection).map_err(damaged)? {
        stored.worlds.push(row.read().map_err(damaged)?);
    }
    for row in tables::read_imports(connection)? {
        stored.imports.push(row.read().map_err(damaged)?);
    }
    Ok(StampedAtlas { atlas: Arc::new(empty.restored(stored).map_err(damaged)?), stamp, entries: Vec::new() })
}

fn check_integrity(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)).map_err(explain)?;
    if verdict == "ok" { Ok(()) } else { Err(damaged(verdict.replace('\n', " "))) }
}
