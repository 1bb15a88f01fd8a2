//! What is written under the write lock.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio_postgres::Client;
use tokio_postgres::types::{ToSql, Type};

use super::lock::BEGIN;
use super::log;
use super::read::counts;
use super::session::{Failure, Session, timed};
use crate::atlas::{Atlas, Commit};
use crate::server::store::history::{Cursor, KEPT_EDITS};
use crate::server::store::rows::{ImportRow, Rows, WorldRow};
use crate::zone::Zone;

/// A large write is sent in parts of about this size, each with its own time limit.
const PART_BYTES: usize = 1 << 20;

/// Stands for the cost of a row, so that deletions are split up and timed too.
const ROW_BYTES: usize = 200;

const ZONES: &str = "
    WITH edits AS (SELECT * FROM unnest($1, $2, $3, $4, $5) AS edits (world, id, revision, definition, serial)),
    deleted AS (
        DELETE FROM zonekeeper_zones z USING edits e WHERE (z.world, z.id) = (e.world, e.id) AND e.definition IS NULL
    )
    INSERT INTO zonekeeper_zones SELECT * FROM edits WHERE definition IS NOT NULL
    ON CONFLICT (world, id) DO UPDATE
    SET revision = excluded.revision, definition = excluded.definition, serial = excluded.serial";

const RETIRE: &str = "INSERT INTO zonekeeper_retired SELECT * FROM unnest($1, $2, $3, $4, $5)";

const WORLD: &str = "
    INSERT INTO zonekeeper_worlds AS stored VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (name) DO UPDATE SET expires_at = excluded.expires_at,
        unshared = CASE excluded.unshared WHEN '' THEN stored.unshared ELSE stored.unshared || excluded.unshared END";

const IMPORT: &str = "
    WITH deleted AS (DELETE FROM zonekeeper_imports WHERE world = $1 AND number = $2 AND $3 IS NULL)
    INSERT INTO zonekeeper_imports SELECT $1, $2, $3 WHERE $3 IS NOT NULL
    ON CONFLICT (world, number) DO UPDATE SET record = excluded.record";

type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

type Exchange<'a> = BoxFuture<'a, Result<u64, tokio_postgres::Error>>;

/// A statement that has yet to be sent, and about how many bytes it moves.
struct Statement<'a> {
    bytes: usize,
    exchange: Exchange<'a>,
}

impl<'a> Statement<'a> {
    fn new(bytes: usize, exchange: impl Future<Output = Result<u64, tokio_postgres::Error>> + Send + 'a) -> Self {
        Self { bytes, exchange: exchange.boxed() }
    }
}

/// Moves the head past `revision`, unless it is there already.
pub async fn advance_past(session: &Session, revision: u64) -> Result<(), Failure> {
    let advance = format!("UPDATE zonekeeper_head SET revision = {revision} + 1 WHERE revision <= {revision}");
    timed(0, session.client.batch_execute(&format!("{BEGIN}; {advance}; {}; COMMIT", session.announce))).await
}

/// Stores `commit` and ends the transaction that took the lock at `known`. A small write is one round trip.
pub async fn commit(
    session: &Session,
    known: Cursor,
    before: &Atlas,
    commit: &Commit,
    stamp: i64,
) -> Result<(), Failure> {
    let Session { client, announce, .. } = session;
    let rows = Rows::of(before, commit)?;
    let finish = format!("{}; {announce}; COMMIT", move_head(known, commit, &rows, stamp));
    let mut statements = statements(client, &rows);
    for (index, edits) in commit.edits.chunks(PART_BYTES / ROW_BYTES).enumerate() {
        let after = Cursor { serial: known.serial + (index * (PART_BYTES / ROW_BYTES)) as u64, ..known };
        statements.push(Statement::new(edits.len() * ROW_BYTES, log::write(client, after, edits)));
    }
    // After an error in any statement before it, COMMIT rolls back.
    statements.push(Statement::new(0, client.batch_execute(&finish).map(|done| done.map(|()| 0))));

    let mut statements = statements.into_iter().peekable();
    while statements.peek().is_some() {
        let (mut part, mut bytes) = (Vec::new(), 0);
        while let Some(statement) = statements.next_if(|_| bytes < PART_BYTES) {
            bytes += statement.bytes;
            part.push(statement.exchange);
        }
        timed(bytes as u64, pipeline(part)).await?;
    }
    Ok(())
}

/// Sends every request, in order, before it waits for the first answer.
async fn pipeline(exchanges: Vec<Exchange<'_>>) -> Result<(), tokio_postgres::Error> {
    let mut unanswered = Vec::new();
    for mut exchange in exchanges {
        // The first poll sends the request.
        if exchange.as_mut().now_or_never().transpose()?.is_none() {
            unanswered.push(exchange);
        }
    }
    for exchange in unanswered {
        exchange.await?;
    }
    Ok(())
}

fn statements<'a>(client: &'a Client, rows: &'a Rows) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let by_world = [
        ("DELETE FROM zonekeeper_zones WHERE world = ANY ($1)", &rows.cleared, rows.cleared_zones),
        ("DELETE FROM zonekeeper_worlds WHERE name = ANY ($1)", &rows.dropped, rows.dropped.len()),
    ];
    for (sql, names, count) in by_world.into_iter().filter(|(_, names, _)| !names.is_empty()) {
        let delete = async move { client.execute_typed(sql, &[(names, Type::TEXT_ARRAY)]).await };
        statements.push(Statement::new(count * ROW_BYTES, delete));
    }
    for row in &rows.worlds {
        statements.push(Statement::new(ROW_BYTES + row.shared.len() + row.unshared.len(), write_world(client, row)));
    }
    let retired = rows.retired.iter().map(|&zone| (zone.written_to().as_str(), zone.id().as_str(), Some(zone)));
    for (sql, zones) in [(ZONES, rows.zones.clone()), (RETIRE, retired.collect())] {
        let mut zones = zones.into_iter().peekable();
        while zones.peek().is_some() {
            let (mut part, mut bytes) = (Vec::new(), 0);
            while let Some(row) = zones.next_if(|_| bytes < PART_BYTES) {
                bytes += ROW_BYTES + row.2.map_or(0, |zone| zone.definition_json().len());
                part.push(row);
            }
            statements.push(Statement::new(bytes, write_zones(client, sql, part)));
        }
    }
    for serials in rows.forgotten.chunks(PART_BYTES / ROW_BYTES) {
        let sql = "DELETE FROM zonekeeper_retired WHERE serial = ANY ($1)";
        let delete = async move { client.execute_typed(sql, &[(&serials, Type::INT8_ARRAY)]).await };
        statements.push(Statement::new(serials.len() * ROW_BYTES, delete));
    }
    for row in &rows.imports {
        statements
            .push(Statement::new(ROW_BYTES + row.record.as_ref().map_or(0, String::len), write_import(client, row)));
    }
    statements
}

pub async fn write_import(client: &Client, row: &ImportRow) -> Result<u64, tokio_postgres::Error> {
    let parameters: [Parameter; 3] = [(&row.world, Type::TEXT), (&row.number, Type::INT8), (&row.record, Type::TEXT)];
    client.execute_typed(IMPORT, &parameters).await
}

async fn write_zones(
    client: &Client,
    sql: &str,
    rows: Vec<(&str, &str, Option<&Zone>)>,
) -> Result<u64, tokio_postgres::Error> {
    let (worlds, ids): (Vec<_>, Vec<_>) = rows.iter().map(|&(world, id, _)| (world, id)).unzip();
    let zones = || rows.iter().map(|&(_, _, zone)| zone);
    let revisions: Vec<_> = zones().map(|zone| zone.map(|zone| zone.revision().cast_signed())).collect();
    let serials: Vec<_> = zones().map(|zone| zone.map(|zone| zone.serial().cast_signed())).collect();
    let definitions: Vec<_> = zones().map(|zone| zone.map(Zone::definition_json)).collect();
    let parameters: [Parameter; 5] = [
        (&worlds, Type::TEXT_ARRAY),
        (&ids, Type::TEXT_ARRAY),
        (&revisions, Type::INT8_ARRAY),
        (&definitions, Type::TEXT_ARRAY),
        (&serials, Type::INT8_ARRAY),
    ];
    client.execute_typed(sql, &parameters).await
}

async fn write_world(client: &Client, row: &WorldRow) -> Result<u64, tokio_postgres::Error> {
    let parameters: [Parameter; 9] = [
        (&row.name, Type::TEXT),
        (&row.expires_at, Type::INT8),
        (&row.copy_of, Type::TEXT),
        (&row.family, Type::TEXT),
        (&row.revision, Type::INT8),
        (&row.serial, Type::INT8),
        (&row.shared, Type::TEXT),
        (&row.unshared, Type::TEXT),
        (&row.expired_at, Type::INT8),
    ];
    client.execute_typed(WORLD, &parameters).await
}

/// The statements that update the head and trim the log. Only numbers go into them.
fn move_head(known: Cursor, Commit { atlas, edits, .. }: &Commit, rows: &Rows, stamp: i64) -> String {
    let (revision, position, [zones, copies, expiring, imports]) = (atlas.revision(), atlas.serial(), counts(atlas));
    let definitions = edits.iter().filter_map(|edit| Some(edit.zone()?.definition_json().len()));
    let largest =
        definitions.chain(rows.imports.iter().flat_map(|row| &row.record).map(String::len)).max().unwrap_or(0);
    // The lower bound keeps the scan off rows that are deleted but not yet vacuumed.
    let [forgotten, forget] = [known.serial, position].map(|serial| serial.saturating_sub(KEPT_EDITS as u64));
    format!(
        "UPDATE zonekeeper_head SET revision = {revision}, position = {position}, stamp = {stamp}, zones = {zones},
            copies = {copies}, expiring = {expiring}, imports = {imports}, largest = greatest(largest, {largest});
        DELETE FROM zonekeeper_changes WHERE position > {forgotten} AND position <= {forget}"
    )
}
