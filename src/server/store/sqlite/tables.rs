//! The tables of a SQLite store: their migrations, and reading and writing their rows.

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use super::file::damaged;
use crate::server::store::backend::Fault;
use crate::server::store::load::Stored;
use crate::server::store::rows::{ImportRow, Rows, WorldRow};
use crate::zone::Zone;

/// Entry `n` takes a store from format `n` to `n + 1`. Released entries never change.
///
/// `head` has one row, whose `serial` and `stamp` are the store's cursor. The module `rows` describes the other tables.
pub const MIGRATIONS: &[&str] = &[
    "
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
",
    "
    ALTER TABLE zones ADD COLUMN serial INTEGER NOT NULL DEFAULT 0;
    UPDATE zones SET serial = rowid;
    ALTER TABLE head ADD COLUMN serial INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE head ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;
    UPDATE head SET serial = (SELECT coalesce(max(serial), 0) FROM zones), stamp = random();
    CREATE TABLE retired (
        world TEXT NOT NULL,
        id TEXT NOT NULL,
        revision INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        definition TEXT NOT NULL,
        serial INTEGER PRIMARY KEY
    ) STRICT;
    CREATE TABLE worlds (
        name TEXT PRIMARY KEY,
        expires_at INTEGER,
        copy_of TEXT,
        family TEXT NOT NULL,
        revision INTEGER NOT NULL,
        serial INTEGER NOT NULL,
        shared TEXT NOT NULL,
        unshared TEXT NOT NULL
    ) STRICT;
",
    // The module `adoption` then fills `imports`.
    "
    ALTER TABLE worlds ADD COLUMN expired_at INTEGER;
    CREATE TABLE imports (
        world TEXT NOT NULL,
        number INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (world, number)
    ) STRICT;
",
];

/// An update in place leaves the index alone, which a zone that moves every tick would otherwise rewrite.
const PUT_ZONE: &str = "
    INSERT INTO zones VALUES (?1, ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT DO UPDATE SET revision = ?3, checksum = ?4, definition = ?5, serial = ?6";

const PUT_WORLD: &str = "
    INSERT INTO worlds VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
    ON CONFLICT DO UPDATE SET expires_at = ?2, unshared = unshared || ?8";

pub fn write(connection: &Connection, rows: &Rows) -> rusqlite::Result<()> {
    let prepare = |sql| connection.prepare_cached(sql);
    for name in &rows.cleared {
        prepare("DELETE FROM zones WHERE world = ?1")?.execute([name])?;
    }
    for name in &rows.dropped {
        prepare("DELETE FROM worlds WHERE name = ?1")?.execute([name])?;
    }
    for WorldRow { name, expires_at, expired_at, copy_of, family, revision, serial, shared, unshared } in &rows.worlds {
        let values = params![name, expires_at, copy_of, family, revision, serial, shared, unshared, expired_at];
        prepare(PUT_WORLD)?.execute(values)?;
    }
    let mut put_zone = prepare(PUT_ZONE)?;
    for &(world, id, zone) in &rows.zones {
        match zone {
            Some(zone) => write_zone(&mut put_zone, zone)?,
            None => prepare("DELETE FROM zones WHERE world = ?1 AND id = ?2")?.execute([world, id])?,
        };
    }
    for zone in &rows.retired {
        write_zone(&mut *prepare("INSERT INTO retired VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?, zone)?;
    }
    for serial in &rows.forgotten {
        prepare("DELETE FROM retired WHERE serial = ?1")?.execute([serial])?;
    }
    for ImportRow { world, number, record } in &rows.imports {
        prepare("DELETE FROM imports WHERE world = ?1 AND number = ?2")?.execute(params![world, number])?;
        if let Some(record) = record {
            prepare("INSERT INTO imports VALUES (?1, ?2, ?3, ?4)")?.execute(params![
                world,
                number,
                checksum(record),
                record
            ])?;
        }
    }
    Ok(())
}

fn write_zone(statement: &mut rusqlite::Statement, zone: &Zone) -> rusqlite::Result<usize> {
    let (world, id, definition) = (zone.written_to().as_str(), zone.id().as_str(), zone.definition_json());
    let [revision, serial] = [zone.revision(), zone.serial()].map(u64::cast_signed);
    statement.execute(params![world, id, revision, checksum(definition), definition, serial])
}

/// Reads the table `zones` or `retired`, and checks each definition. It reads format 1 too, which has no `serial`.
pub fn read_zones(
    connection: &Connection,
    table: &str,
    mut visit: impl FnMut(Stored) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut select = connection.prepare(&format!("SELECT * FROM {table}")).map_err(damaged)?;
    let serial_column = select.column_index("serial").ok();
    let read = |row: &rusqlite::Row| {
        let serial = serial_column.map_or(Ok(0), |column| row.get(column))?;
        let [revision, serial] = [row.get(2)?, serial].map(i64::cast_unsigned);
        let stored = Stored { world: row.get(0)?, id: row.get(1)?, revision, serial, definition: row.get(4)? };
        Ok((stored, row.get::<_, i64>(3)?))
    };
    for row in select.query_map([], read)? {
        let (stored, expected) = row.map_err(damaged)?;
        if checksum(&stored.definition) != expected {
            let Stored { world, id, .. } = stored;
            return Err(damaged(format!("zone {id:?} of world {world:?} does not match its checksum")));
        }
        visit(stored)?;
    }
    Ok(())
}

pub fn read_worlds(connection: &Connection) -> rusqlite::Result<Vec<WorldRow>> {
    let read = |row: &rusqlite::Row| {
        let (name, expires_at, copy_of, family, revision, serial, shared, unshared, expired_at) = row.try_into()?;
        Ok(WorldRow { name, expires_at, expired_at, copy_of, family, revision, serial, shared, unshared })
    };
    connection.prepare("SELECT * FROM worlds")?.query_map([], read)?.collect()
}

/// Reads the table `imports`, and checks each record.
pub fn read_imports(connection: &Connection) -> Result<Vec<ImportRow>, Fault> {
    let mut select = connection.prepare("SELECT world, number, checksum, record FROM imports").map_err(damaged)?;
    let mut rows = Vec::new();
    for row in select.query_map([], |row| row.try_into())? {
        let (world, number, expected, record): (String, i64, i64, String) = row.map_err(damaged)?;
        if checksum(&record) != expected {
            return Err(damaged(format!("the record of an import into {world:?} does not match its checksum")));
        }
        rows.push(ImportRow { world, number, record: Some(record) });
    }
    Ok(rows)
}

/// SQLite checks its own structure but not its contents, and one flipped digit would silently move a boundary.
fn checksum(text: &str) -> i64 {
    Sha256::digest(text).iter().take(8).fold(0, |sum, &byte| sum << 8 | i64::from(byte))
}
