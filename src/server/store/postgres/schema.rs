//! The tables, and their creation and migration.

use tokio_postgres::Client;

use super::session::{Failure, timed};
use super::write::BEGIN;
use crate::server::store::backend::{Fault, migrations_after};

/// Entry `n` takes a store from format `n` to `n + 1`. Released entries never change.
///
/// - `zonekeeper_head` has one row, whose lock is the right to write. `position` counts all changes ever made. `stamp`
///   is new and random at each commit, so it names one state even when a restore makes the counters repeat. `largest`
///   is the size of the largest definition so far.
/// - `zonekeeper_changes` holds the latest changes. `follows` is the stamp that a change's commit replaced.
/// - A definition is `text`, because `jsonb` would reorder `properties` and refuse `\u0000`.
pub const MIGRATIONS: &[&str] = &[r#"
    CREATE TABLE zonekeeper_head (
        only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
        format bigint NOT NULL,
        revision bigint NOT NULL,
        position bigint NOT NULL,
        stamp bigint NOT NULL,
        zones bigint NOT NULL,
        largest bigint NOT NULL
    );
    INSERT INTO zonekeeper_head VALUES (true, 0, 0, 0, (random() * 1e18)::bigint, 0, 0);
    CREATE TABLE zonekeeper_zones (
        world text COLLATE "C",
        id text COLLATE "C",
        revision bigint NOT NULL,
        definition text NOT NULL,
        PRIMARY KEY (world, id)
    );
    CREATE TABLE zonekeeper_changes (
        position bigint PRIMARY KEY,
        follows bigint NOT NULL,
        revision bigint NOT NULL,
        world text COLLATE "C" NOT NULL,
        id text COLLATE "C" NOT NULL,
        deleted boolean NOT NULL
    );
"#];

/// The key of the advisory lock under which replicas that start together take turns.
const MIGRATION_LOCK: i64 = i64::from_be_bytes(*b"zonekeep");

/// A store that is up to date is only read, so its user needs no right to create tables.
pub async fn migrate(client: &Client) -> Result<(), Failure> {
    timed(0, client.batch_execute(&format!("{BEGIN}; SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))).await?;
    // Not `to_regclass`, whose cache may not yet know of a table that another replica has just made.
    let survey = "SELECT current_setting('server_encoding'), EXISTS (
        SELECT FROM pg_tables WHERE tablename = 'zonekeeper_head' AND schemaname = ANY (current_schemas(false)))";
    let found = timed(0, client.query_typed_one(survey, &[])).await?;
    let encoding: &str = found.try_get(0)?;
    if !matches!(encoding, "UTF8" | "SQL_ASCII") {
        return Err(Fault(format!("the database's encoding is {encoding}; create one with ENCODING 'UTF8'")).into());
    }
    let format = if found.try_get(1)? {
        timed(0, client.query_typed_one("SELECT format FROM zonekeeper_head", &[])).await?.try_get(0)?
    } else {
        0
    };
    for migration in migrations_after(format, MIGRATIONS)? {
        let counted = format!("{migration}; UPDATE zonekeeper_head SET format = format + 1");
        timed(0, client.batch_execute(&counted)).await?;
    }
    timed(0, client.batch_execute("COMMIT")).await
}
