//! The write lock, and what is written under it.

use std::collections::HashSet;

use futures_util::future::try_join;
use tokio_postgres::Client;
use tokio_postgres::types::{ToSql, Type};

use super::read::Mark;
use super::session::{Failure, Session, timed};
use crate::atlas::Atlas;
use crate::server::store::stage::Edit;

/// How many changes the record keeps. A replica that is further behind reads everything.
const KEPT_CHANGES: i64 = 100_000;

/// A large write goes in statements of about this size, each with its own time limit.
const STATEMENT_BYTES: usize = 1 << 20;

/// Starts a transaction that will take a lock. Settings are local to it, so they hold behind PgBouncer too.
///
/// The wait for a lock ends before the client's patience does, which tells a busy database from a dead one. A holder
/// whose heartbeat stops loses the lock. A commit is durable whatever the database's default.
pub const BEGIN: &str = "
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL jit = off;
    SET LOCAL lock_timeout = '2s';
    SET LOCAL idle_in_transaction_session_timeout = '5s';
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

pub const LOCK: &str = "SELECT FROM zonekeeper_head FOR UPDATE";

/// The idle timeout misses a holder that was cut off in the middle of a message, so those who wait end its session.
const EVICT: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE backend_xid = (SELECT xmax FROM zonekeeper_head)
        AND (usename, application_name) = (session_user, current_setting('application_name'))
        AND wait_event_type = 'Client' AND state_change < now() - interval '10s'";

const ZONES: &str = "
    WITH edits AS (SELECT * FROM unnest($1, $2, $3, $4) AS edits (world, id, revision, definition)),
    deleted AS (
        DELETE FROM zonekeeper_zones z USING edits e WHERE (z.world, z.id) = (e.world, e.id) AND e.definition IS NULL
    )
    INSERT INTO zonekeeper_zones SELECT * FROM edits WHERE definition IS NOT NULL
    ON CONFLICT (world, id) DO UPDATE SET revision = excluded.revision, definition = excluded.definition";

const RECORD: &str = "
    INSERT INTO zonekeeper_changes
    SELECT $1 + ordinality, $2, revision, world, id, deleted
    FROM unnest($3, $4, $5, $6) WITH ORDINALITY AS changes (world, id, revision, deleted)";

pub async fn evict_stalled_holder(client: &Client) -> Result<(), Failure> {
    timed(0, client.batch_execute(EVICT)).await
}

/// Moves the head past `revision`, unless it is there already.
pub async fn advance_past(session: &Session, revision: u64) -> Result<(), Failure> {
    let advance = format!("UPDATE zonekeeper_head SET revision = {revision} + 1 WHERE revision <= {revision}");
    timed(0, session.client.batch_execute(&format!("{BEGIN}; {advance}; {}; COMMIT", session.announce))).await
}

/// Stores `edits` and commits, in the transaction that took the lock at `before`. A small write is one round trip.
pub async fn commit(session: &Session, before: Mark, edits: &[Edit], atlas: &Atlas) -> Result<Mark, Failure> {
    let Session { client, announce, .. } = session;
    let after = Mark { position: before.position + edits.len() as i64, stamp: rand::random() };
    let finish = format!("{}; {announce}; COMMIT", move_head(before, after, edits, atlas));
    let mut rest = edits;
    loop {
        let position = after.position - rest.len() as i64;
        let (part, bytes) = take_part(&mut rest);
        let stored = store(client, Mark { position, ..before }, part);
        if rest.is_empty() {
            // Requests are sent in the order in which they are first polled, and after an error COMMIT rolls back.
            timed(bytes, try_join(stored, client.batch_execute(&finish))).await?;
            return Ok(after);
        }
        timed(bytes, stored).await?;
    }
}

fn definition(edit: &Edit) -> Option<&str> {
    edit.zone.as_ref().map(|zone| zone.definition_json())
}

/// Splits off as many edits as suit one statement, and says how large they are.
fn take_part<'a>(edits: &mut &'a [Edit]) -> (&'a [Edit], u64) {
    /// Stands for the cost of a row, so that deletions are split up too.
    const ROW_BYTES: usize = 200;
    let mut bytes = 0;
    let fits = |edit: &&Edit| {
        let has_room = bytes < STATEMENT_BYTES;
        if has_room {
            bytes += ROW_BYTES + definition(edit).map_or(0, str::len);
        }
        has_room
    };
    let (part, rest) = edits.split_at(edits.iter().take_while(fits).count());
    *edits = rest;
    (part, bytes as u64)
}

async fn store(client: &Client, follows: Mark, edits: &[Edit]) -> Result<(), tokio_postgres::Error> {
    // One statement may touch a row only once, and writes that share a commit may name the same zone.
    let mut seen = HashSet::new();
    let latest: Vec<_> =
        edits.iter().rev().filter(|edit| seen.insert((&edit.changed.world, &edit.changed.id))).collect();
    let definitions: Vec<_> = latest.iter().copied().map(definition).collect();
    let latest = Keys::of(latest);
    let zones = [&latest.parameters()[..], &[(&definitions, Type::TEXT_ARRAY)]].concat();

    let deleted: Vec<_> = edits.iter().map(|edit| edit.changed.deleted).collect();
    let all = Keys::of(edits);
    let mark: [Parameter; 2] = [(&follows.position, Type::INT8), (&follows.stamp, Type::INT8)];
    let record = [&mark[..], &all.parameters(), &[(&deleted, Type::BOOL_ARRAY)]].concat();

    try_join(client.execute_typed(ZONES, &zones), client.execute_typed(RECORD, &record)).await.map(drop)
}

/// The statements that update the head and trim the record. Only numbers go into them.
fn move_head(before: Mark, after: Mark, edits: &[Edit], atlas: &Atlas) -> String {
    let Mark { position, stamp } = after;
    let (revision, zones) = (atlas.revision(), atlas.totals().zones);
    let largest = edits.iter().filter_map(definition).map(str::len).max().unwrap_or(0);
    // The lower bound keeps the scan off rows that are deleted but not yet vacuumed.
    let (forgotten, forget) = (before.position - KEPT_CHANGES, position - KEPT_CHANGES);
    format!(
        "UPDATE zonekeeper_head SET revision = {revision}, position = {position}, stamp = {stamp}, zones = {zones},
            largest = greatest(largest, {largest});
        DELETE FROM zonekeeper_changes WHERE position > {forgotten} AND position <= {forget}"
    )
}

type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

/// The columns that both tables have.
#[derive(Default)]
struct Keys<'a> {
    worlds: Vec<&'a str>,
    ids: Vec<&'a str>,
    revisions: Vec<i64>,
}

impl<'a> Keys<'a> {
    fn of(edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut keys = Self::default();
        for Edit { changed, .. } in edits {
            keys.worlds.push(changed.world.as_str());
            keys.ids.push(changed.id.as_str());
            keys.revisions.push(changed.revision.cast_signed());
        }
        keys
    }

    fn parameters(&self) -> [Parameter<'_>; 3] {
        [(&self.worlds, Type::TEXT_ARRAY), (&self.ids, Type::TEXT_ARRAY), (&self.revisions, Type::INT8_ARRAY)]
    }
}
