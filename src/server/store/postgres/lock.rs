//! The write lock: the lock on the one row of `zonekeeper_head`.

use tokio_postgres::Client;

use super::session::{Failure, timed};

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

pub async fn evict_stalled_holder(client: &Client) -> Result<(), Failure> {
    timed(0, client.batch_execute(EVICT)).await
}
