//! Catching up with the database: by its log of edits when that joins on to what is known, else by reading it all.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use futures_util::TryStreamExt;
use futures_util::future::join3;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, Row, RowStream};

use super::log;
use super::schema::MIGRATIONS;
use super::session::{Failure, timed};
use crate::atlas::{Action, Atlas, Commit, StoredAtlas};
use crate::server::store::backend::{Fault, Update, migrations_after};
use crate::server::store::history::{Cursor, Entry, StampedAtlas};
use crate::server::store::load::{Loader, Stored};
use crate::server::store::published::Event;
use crate::server::store::rows::{ImportRow, WorldRow, from_millis};

/// Starts a transaction that sees one moment and blocks no one. PostgreSQL's JIT would only delay a long catch-up.
pub const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off";

/// `*` works on a store of any format, so that a mismatch is reported by `format` and not as a missing column.
const HEAD: &str = "SELECT *, (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now FROM zonekeeper_head";

/// The definition that an edit put, if any world still holds it. Subqueries keep to the indexes whatever the statistics.
const DEFINITION: &str = "coalesce(
    (SELECT definition FROM zonekeeper_zones z WHERE (z.world, z.id, z.serial) = (c.world, c.id, c.position)),
    (SELECT definition FROM zonekeeper_retired r WHERE r.serial = c.position))";

/// The latest record under the number that an edit set one for. Replaying edits with it leads to the same last state.
const RECORD: &str = "CASE c.action WHEN 'record_import' THEN
    (SELECT record FROM zonekeeper_imports i WHERE i.world = c.world AND i.number::text = c.id) END";

pub struct Head {
    pub cursor: Cursor,
    pub revision: u64,
    /// The database's clock, by which all replicas decide expiry.
    pub now: SystemTime,
    pub received: Instant,
    /// How many zones, copies, worlds that expire and records of imports there are.
    counts: [usize; 4],
    largest: u64,
}

pub enum Progress {
    Current,
    Followed(Update),
    /// The log does not lead from the known state to the head.
    Lost,
}

/// Starts a transaction with `begin`, and follows the edits since `known`, the state of `atlas`, in one round trip.
pub async fn follow(client: &Client, begin: &str, atlas: &Atlas, known: Cursor) -> Result<(Head, Progress), Failure> {
    let edits = format!(
        "SELECT {}, position AS serial, {DEFINITION} AS definition, {RECORD} AS record FROM zonekeeper_changes c
        WHERE position > $1 AND EXISTS (SELECT FROM zonekeeper_changes WHERE position = $1 + 1 AND follows = $2)
        ORDER BY position",
        log::COLUMNS
    );
    let since = [(known.serial.cast_signed(), Type::INT8), (known.stamp, Type::INT8)];
    let exchange =
        join3(client.batch_execute(begin), client.query_typed_opt(HEAD, &[]), client.query_typed_raw(&edits, since));
    let (begun, head, rows) = timed(0, async { Ok(exchange.await) }).await?;
    begun?;
    // Before the edits, since another format explains why those cannot be read.
    let head = Head::read(&head?.ok_or_else(incomplete)?)?;

    let mut loader = Loader::new(atlas);
    let (mut edits, mut entries, mut with_definition) = (Vec::new(), Vec::new(), Vec::new());
    each_row(rows?, &head, |row| {
        let (mut edit, follows) = log::read(row)?;
        if let Action::RecordImport { record, .. } = &mut edit.action {
            *record = row.try_get::<_, Option<&str>>("record")?.map(serde_json::from_str).transpose()?;
        }
        if let Some(definition) = row.try_get("definition")? {
            with_definition.push(edits.len());
            loader.push(stored(row, definition)?)?;
        }
        entries.push(Entry::of(&edit, follows));
        edits.push(edit);
        Ok(())
    })
    .await?;

    let joins_on = match edits.len() {
        0 => head.cursor == known,
        count => head.cursor.serial.checked_sub(known.serial) == Some(count as u64),
    };
    if !joins_on || head.revision < atlas.revision() {
        return Ok((head, Progress::Lost));
    }
    if head.cursor == known && head.revision == atlas.revision() {
        return Ok((head, Progress::Current));
    }
    for (index, zone) in with_definition.into_iter().zip(loader.into_zones()?) {
        edits[index].action = Action::Put(zone);
    }
    let progress = match Commit::replay(atlas, edits, head.revision) {
        Ok(Commit { atlas, changed, .. }) if counts(&atlas) == head.counts => {
            let stamped = StampedAtlas { atlas: Arc::new(atlas), stamp: head.cursor.stamp, entries };
            Progress::Followed(Update { stamped, event: Event::Changes(changed) })
        }
        _ => Progress::Lost,
    };
    Ok((head, progress))
}

/// Starts a transaction that sees one moment, and reads its head.
pub async fn head(client: &Client) -> Result<Head, Failure> {
    timed(0, client.batch_execute(BEGIN)).await?;
    Ok(Head::read(&timed(0, client.query_typed_opt(HEAD, &[])).await?.ok_or_else(incomplete)?)?)
}

/// Reads everything, in the transaction that gave `head`. Zones of `known` that are unchanged are not compiled again.
pub async fn reload(client: &Client, head: &Head, known: &Atlas) -> Result<StampedAtlas, Failure> {
    let mut stored_atlas =
        StoredAtlas { revision: head.revision, serial: head.cursor.serial, ..StoredAtlas::default() };
    for (table, zones) in [("zones", &mut stored_atlas.zones), ("retired", &mut stored_atlas.retired)] {
        let mut loader = Loader::new(known);
        let query = format!("SELECT world, id, revision, serial, definition FROM zonekeeper_{table}");
        select(client, head, &query, |row| loader.push(stored(row, row.try_get("definition")?)?)).await?;
        *zones = loader.into_zones()?;
    }
    select(client, head, "SELECT * FROM zonekeeper_worlds", |row| {
        stored_atlas.worlds.push(world_row(row)?.read()?);
        Ok(())
    })
    .await?;
    select(client, head, "SELECT * FROM zonekeeper_imports", |row| {
        let (world, number, record) = (row.try_get("world")?, row.try_get("number")?, row.try_get("record")?);
        stored_atlas.imports.push(ImportRow { world, number, record }.read()?);
        Ok(())
    })
    .await?;
    // A restore fills the tables one at a time.
    let atlas =
        known.restored(stored_atlas).ok().filter(|atlas| counts(atlas) == head.counts).ok_or_else(incomplete)?;

    // With the log, this replica can serve the cursors that others have given out.
    let (mut entries, mut next) = (Vec::new(), 0);
    let query = format!("SELECT {}, position FROM zonekeeper_changes ORDER BY position", log::COLUMNS);
    select(client, head, &query, |row| {
        let ((edit, follows), position) = (log::read(row)?, row.try_get::<_, i64>("position")?.cast_unsigned());
        if position != next {
            entries.clear();
        }
        entries.push(Entry::of(&edit, follows));
        next = position + 1;
        Ok(())
    })
    .await?;
    if next != head.cursor.serial + 1 {
        entries.clear();
    }
    Ok(StampedAtlas { atlas: Arc::new(atlas), stamp: head.cursor.stamp, entries })
}

/// What the head counts, by which a replica knows that it has read all there is.
pub fn counts(atlas: &Atlas) -> [usize; 4] {
    [atlas.totals().zones, atlas.totals().copies, atlas.expiring_count(), atlas.import_count()]
}

fn incomplete() -> Fault {
    Fault("zonekeeper_head does not agree with the other tables; a restore is under way, or they were edited".into())
}

impl Head {
    fn read(row: &Row) -> Result<Self, Fault> {
        let count = |column: &str| row.try_get(column).map(i64::cast_unsigned);
        if !migrations_after(row.try_get("format")?, MIGRATIONS)?.is_empty() {
            return Err(Fault("it has gone back to an older format; restart a replica to migrate it".into()));
        }
        Ok(Self {
            cursor: Cursor { serial: count("position")?, stamp: row.try_get("stamp")? },
            revision: count("revision")?,
            now: from_millis(row.try_get("now")?),
            received: Instant::now(),
            counts: [count("zones")?, count("copies")?, count("expiring")?, count("imports")?]
                .map(|count| count as usize),
            largest: count("largest")?,
        })
    }
}

async fn select(
    client: &Client,
    head: &Head,
    query: &str,
    visit: impl FnMut(&Row) -> Result<(), Fault>,
) -> Result<(), Failure> {
    each_row(timed(0, client.query_typed_raw(query, [] as [(i64, Type); 0])).await?, head, visit).await
}

async fn each_row(
    rows: RowStream,
    head: &Head,
    mut visit: impl FnMut(&Row) -> Result<(), Fault>,
) -> Result<(), Failure> {
    let mut rows = pin!(rows);
    while let Some(row) = timed(head.largest, rows.try_next()).await? {
        visit(&row)?;
    }
    Ok(())
}

pub fn stored(row: &Row, definition: String) -> Result<Stored, Fault> {
    let number = |column: &str| row.try_get(column).map(i64::cast_unsigned);
    let (world, id) = (row.try_get("world")?, row.try_get("id")?);
    Ok(Stored { world, id, revision: number("revision")?, serial: number("serial")?, definition })
}

fn world_row(row: &Row) -> Result<WorldRow, Fault> {
    Ok(WorldRow {
        name: row.try_get("name")?,
        expires_at: row.try_get("expires_at")?,
        expired_at: row.try_get("expired_at")?,
        copy_of: row.try_get("copy_of")?,
        family: row.try_get("family")?,
        revision: row.try_get("revision")?,
        serial: row.try_get("serial")?,
        shared: row.try_get("shared")?,
        unshared: row.try_get("unshared")?,
    })
}
