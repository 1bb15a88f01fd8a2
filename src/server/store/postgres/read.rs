//! Catching up with the database: by its record of changes when that joins on to what is known, else by reading it all.

use std::pin::pin;

use futures_util::TryStreamExt;
use futures_util::future::try_join3;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, Row, RowStream};

use super::schema::MIGRATIONS;
use super::session::{Failure, timed};
use crate::atlas::{Action, Atlas, Commit, Edit};
use crate::server::store::backend::{Fault, Update, migrations_after};
use crate::server::store::load::{Loader, Stored};
use crate::server::store::{Changed, Event};
use crate::zone::{WorldName, ZoneId};

/// Starts a transaction that sees one moment and blocks no one. Compiling a long catch-up's query only delays it.
pub const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off";

const HEAD: &str = "SELECT format, revision, position, stamp, zones, largest FROM zonekeeper_head";

/// Only a zone's last change comes with a definition. The subquery keeps to the index whatever the statistics say.
const CHANGES: &str = "
    SELECT world, id, revision,
        (SELECT definition FROM zonekeeper_zones z WHERE (z.world, z.id, z.revision) = (c.world, c.id, c.revision)),
        deleted
    FROM zonekeeper_changes c
    WHERE position > $1 AND EXISTS (SELECT FROM zonekeeper_changes WHERE position = $1 + 1 AND follows = $2)
    ORDER BY position";

const ZONES: &str = "SELECT world, id, revision, definition FROM zonekeeper_zones";

/// One state of the zones: see [`MIGRATIONS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    pub position: i64,
    pub stamp: i64,
}

impl Mark {
    /// What no database is at, or follows from.
    pub const UNKNOWN: Self = Self { position: -1, stamp: 0 };
}

pub struct Head {
    pub mark: Mark,
    pub revision: u64,
    zones: usize,
    largest: u64,
}

pub enum Progress {
    Current,
    Followed(Update),
    /// The record of changes does not lead from the known state to the head.
    Lost,
}

/// Starts a transaction with `begin`, and follows the changes since `mark`, all in one round trip.
pub async fn follow(client: &Client, begin: &str, atlas: &Atlas, mark: Mark) -> Result<(Head, Progress), Failure> {
    let since = [(mark.position, Type::INT8), (mark.stamp, Type::INT8)];
    let exchange = try_join3(
        client.batch_execute(begin),
        client.query_typed_opt(HEAD, &[]),
        client.query_typed_raw(CHANGES, since),
    );
    let ((), head, rows) = timed(0, exchange).await?;
    let head = Head::read(&head.ok_or_else(incomplete)?)?;

    let mut loader = Loader::new(atlas);
    let mut changes = Vec::new();
    each_row(rows, &head, |row| {
        let stored = stored(row)?;
        changes.push((changed(row)?, stored.is_some()));
        stored.map_or(Ok(()), |stored| loader.push(stored))
    })
    .await?;

    let joins_on = match changes.len() {
        0 => head.mark == mark,
        count => head.mark.position - mark.position == count as i64,
    };
    if !joins_on || head.revision < atlas.revision() {
        return Ok((head, Progress::Lost));
    }
    if head.mark == mark && head.revision == atlas.revision() {
        return Ok((head, Progress::Current));
    }
    let mut zones = loader.into_zones()?.into_iter();
    let edit = |(Changed { revision, world, id, deleted }, is_latest)| {
        let action = match if is_latest { zones.next() } else { None } {
            Some(zone) => Action::Put(zone),
            None if deleted => Action::Delete(id),
            None => Action::Superseded(id),
        };
        Edit { revision, world, action }
    };
    let progress = match Commit::replay(atlas, changes.into_iter().map(edit).collect(), head.revision) {
        Ok(Commit { atlas, changed, .. }) if atlas.totals().zones == head.zones => {
            Progress::Followed(Update { atlas, event: Event::Changes(changed.into()) })
        }
        _ => Progress::Lost,
    };
    Ok((head, progress))
}

/// Reads every zone in the transaction that gave `head`. Those of `known` that are unchanged are not compiled again.
pub async fn reload(client: &Client, head: &Head, known: &Atlas) -> Result<Atlas, Failure> {
    let rows = timed(0, client.query_typed_raw(ZONES, [] as [(i64, Type); 0])).await?;
    let mut loader = Loader::new(known);
    each_row(rows, head, |row| stored(row)?.map_or(Ok(()), |stored| loader.push(stored))).await?;
    let atlas = loader.into_atlas(head.revision)?;
    // A restore fills the tables one at a time.
    if atlas.totals().zones == head.zones { Ok(atlas) } else { Err(incomplete().into()) }
}

fn incomplete() -> Fault {
    Fault("zonekeeper_head does not agree with zonekeeper_zones; a restore is under way, or they were edited".into())
}

impl Head {
    fn read(row: &Row) -> Result<Self, Fault> {
        let count = |column: &str| row.try_get(column).map(i64::cast_unsigned);
        if !migrations_after(row.try_get("format")?, MIGRATIONS)?.is_empty() {
            return Err(Fault("it has gone back to an older format; restart a replica to migrate it".into()));
        }
        Ok(Self {
            mark: Mark { position: row.try_get("position")?, stamp: row.try_get("stamp")? },
            revision: count("revision")?,
            zones: count("zones")? as usize,
            largest: count("largest")?,
        })
    }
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

fn stored(row: &Row) -> Result<Option<Stored>, Fault> {
    let Some(definition) = row.try_get(3)? else { return Ok(None) };
    let revision = row.try_get::<_, i64>(2)?.cast_unsigned();
    Ok(Some(Stored { world: row.try_get(0)?, id: row.try_get(1)?, revision, definition }))
}

fn changed(row: &Row) -> Result<Changed, Fault> {
    Ok(Changed {
        world: WorldName::parse(row.try_get(0)?)?,
        id: ZoneId::parse(row.try_get(1)?)?,
        revision: row.try_get::<_, i64>(2)?.cast_unsigned(),
        deleted: row.try_get(4)?,
    })
}
