//! Large replies, made chunk by chunk as the client reads them.

use axum::body::Body;
use bytes::Bytes;
use futures_util::{StreamExt, stream};

use crate::api::plan::Lane;
use crate::api::reply::CHUNK_BYTES;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::server::app::App;

/// A stream holds the chunk being made, the next to send, and those in the connection's buffer.
const STREAM_BYTES: usize = 4 * CHUNK_BYTES;

impl App {
    /// A reply body that `write` makes, as a long job, one chunk ahead of the client. Each call appends about
    /// [`CHUNK_BYTES`] to an empty buffer, with a new budget, and says whether more is to come.
    ///
    /// An error from the first call is the reply. A later one can only cut the connection, so refuse beforehand.
    pub async fn stream<F>(&self, write: F) -> Result<Body>
    where
        F: FnMut(&mut Vec<u8>, &mut Budget) -> Result<bool> + Send + 'static,
    {
        let reservation = self.reserve(STREAM_BYTES)?;
        let (first, write) = self.jobs.run(Lane::Long, 0, self.budget(), next_chunk(write)).await?;
        let Some(write) = write else { return Ok(first.into()) };

        let start = |app: &App, write| app.jobs.resume(app.budget(), next_chunk(write));
        let state = (self.clone(), Some(start(self, write)), reservation);
        let rest = stream::try_unfold(state, move |(app, pending, reservation)| async move {
            let Some(pending) = pending else { return Ok::<_, Error>(None) };
            let (chunk, write) = pending.await?;
            let pending = write.map(|write| start(&app, write));
            Ok(Some((chunk, (app, pending, reservation))))
        });
        Ok(Body::from_stream(stream::iter([Ok(first)]).chain(rest)))
    }
}

/// The job that makes one chunk, and hands `write` back if there is more.
fn next_chunk<F>(mut write: F) -> impl FnOnce(&mut Budget) -> Result<(Bytes, Option<F>)>
where
    F: FnMut(&mut Vec<u8>, &mut Budget) -> Result<bool>,
{
    move |budget| {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES + CHUNK_BYTES / 8);
        let more = write(&mut chunk, budget)?;
        Ok((chunk.into(), more.then_some(write)))
    }
}
