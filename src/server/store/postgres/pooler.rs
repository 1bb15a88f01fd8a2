//! Tells whether a pooler, such as PgBouncer in transaction mode, lends a session's backend to other clients.
//!
//! `LISTEN` must not be sent through one: it would stay on the backend, and notify whichever program has that next.

use std::sync::Arc;
use std::time::Duration;

use super::session::{Failure, Session, Wake, timed};
use super::url::Url;

/// A busy pool can give a client the same backend twice by chance.
const ROUNDS: usize = 4;

/// A second connection can be refused, or kept waiting by a pool of whole sessions that is full.
const PATIENCE: Duration = Duration::from_secs(2);

/// No pooler says what it is, so this opens a second connection for a moment, and watches the backends' process ids.
/// On a session of its own, a client's backend never changes and no other client gets it.
pub async fn shares_sessions(session: &Session, url: &Url) -> Result<bool, Failure> {
    let first = backend_of(session).await?;
    let ignore: Wake = Arc::new(|| {});
    let Ok(Ok(other)) = tokio::time::timeout(PATIENCE, Session::connect(url, &ignore)).await else { return Ok(false) };
    for _ in 0..ROUNDS {
        // In a transaction, the other client keeps its backend while the first asks again.
        let hold = async {
            timed(0, other.client.batch_execute("BEGIN")).await?;
            backend_of(&other).await
        };
        let Ok(Ok(held)) = tokio::time::timeout(PATIENCE, hold).await else { return Ok(false) };
        let is_shared = held == first || backend_of(session).await? != first;
        timed(0, other.client.batch_execute("ROLLBACK")).await?;
        if is_shared {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn backend_of(session: &Session) -> Result<i32, Failure> {
    Ok(timed(0, session.client.query_typed_one("SELECT pg_backend_pid()", &[])).await?.try_get(0)?)
}
