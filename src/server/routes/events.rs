//! `GET /events`: changes to zones, as server-sent events.

use std::convert::Infallible;
use std::io::Write;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CACHE_CONTROL;
use axum::response::IntoResponse;
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::declare::Routes;
use super::extract::Params;
use crate::atlas::{Changed, ChangedZones};
use crate::server::app::App;
use crate::server::net::reply::typed;
use crate::server::store::{Missed, Subscription};
use crate::zone::ZoneId;

/// Proxies close a stream that stays silent for long.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// The time between `status` events, which is about how long a listener takes to notice that they have stopped.
const STATUS_PERIOD: Duration = Duration::from_secs(2);

/// A chunk holds every change that is ready, up to about this many bytes, so that a listener holds little memory.
const CHUNK_BYTES: usize = 32 << 10;

/// The most changes that a listener looks at before it lets other requests run.
const CHANGES_A_TURN: usize = 512;

pub fn router() -> Routes {
    Routes::new().read(routes!(get_events))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EventParams {
    /// Only the changes in this world. Absent or `*`: those in every world.
    world: Option<String>,
    /// Also send an event named `status`, at once and every 2 s. Its data is `{"revision","staleness","timeout"}`: the
    /// revision that this server has, the seconds since that was known to be the latest, and those that it gives a request's work.
    status: Option<bool>,
}

/// Follow changes to zones
///
/// Server-sent events, with no deadline. The stream starts with an event named `reset`, whose data is
/// `{"revision","change":"reset"}`: read the zones afresh. It comes again if the listener falls behind. Every other
/// event is unnamed, and its data is `{"revision","world","id","change"}`, where `change` is `put` or `delete`.
#[utoipa::path(get, path = "/events", tag = "operation", params(EventParams), responses(
    (status = 200, description = "The stream.", content_type = "text/event-stream",
        example = "event: reset\ndata: {\"revision\":6,\"change\":\"reset\"}\n\n\
                   data: {\"revision\":7,\"world\":\"default\",\"id\":\"pond\",\"change\":\"put\"}\n\n")
))]
async fn get_events(State(app): State<App>, Params(params): Params<EventParams>) -> impl IntoResponse {
    let stopped = app.stopping.clone().cancelled_owned();
    let world = params.world.filter(|world| world != "*");
    let statuses = stream::iter((params.status == Some(true)).then(|| statuses(app.clone()))).flatten();
    let listener = Listener { feed: app.store.subscribe(), app, world, last_sent: None };
    let first = listener.reset();
    let rest = stream::unfold(listener, |mut listener| async { Some((listener.next().await, listener)) });
    let rest = stream::select(rest, statuses);
    let body = Body::from_stream(stream::iter([first]).chain(rest.take_until(stopped)).map(Ok::<_, Infallible>));
    // The second header stops nginx from holding events back.
    ([(CACHE_CONTROL.as_str(), "no-store"), ("x-accel-buffering", "no")], typed("text/event-stream", body))
}

/// Lets a listener tell a quiet world from a stalled stream, and from a replica that has lost its database.
fn statuses(app: App) -> impl Stream<Item = Vec<u8>> {
    stream::unfold((app, Duration::ZERO), |(app, pause)| async move {
        tokio::time::sleep(pause).await;
        let staleness = app.store.health().staleness.as_secs_f64();
        let revision = app.store.snapshot().revision();
        let timeout = app.load.compute_timeout.as_secs_f64();
        let data = format!(r#"{{"revision":{revision},"staleness":{staleness:.3},"timeout":{timeout}}}"#);
        let event = format!("event: status\ndata: {data}\n\n");
        Some((event.into_bytes(), (app, STATUS_PERIOD)))
    })
}

struct Listener {
    app: App,
    feed: Subscription,
    world: Option<String>,
    /// If the next change is to a whole world and has been sent in part, the last of its ids that was.
    last_sent: Option<ZoneId>,
}

impl Listener {
    /// The next chunk of the stream.
    async fn next(&mut self) -> Vec<u8> {
        let heartbeat = tokio::time::Instant::now() + HEARTBEAT;
        loop {
            tokio::task::yield_now().await;
            match self.take_ready() {
                Some(chunk) if chunk.is_empty() => {}
                Some(chunk) => return chunk,
                None if tokio::time::timeout_at(heartbeat, self.feed.wait()).await.is_ok() => {}
                None => return b":\n\n".into(),
            }
        }
    }

    /// Encodes as many of the waiting changes as fit in a chunk. `None` means that there are none.
    fn take_ready(&mut self) -> Option<Vec<u8>> {
        match self.feed.peek(CHANGES_A_TURN) {
            Err(Missed) => {
                self.last_sent = None;
                Some(self.reset())
            }
            Ok(changes) if changes.is_empty() => None,
            Ok(changes) => {
                let mut chunk = Vec::new();
                let finished = changes.iter().take_while(|changed| self.encode(changed, &mut chunk)).count();
                self.feed.advance(finished);
                Some(chunk)
            }
        }
    }

    /// Adds the events of `changed` to `chunk` until that is full, and says whether they are all in.
    fn encode(&mut self, changed: &Changed, chunk: &mut Vec<u8>) -> bool {
        if self.world.as_ref().is_some_and(|world| world != changed.world.as_str()) {
            return true;
        }
        match &changed.zones {
            ChangedZones::One(_) if chunk.len() >= CHUNK_BYTES => return false,
            ChangedZones::One(id) => write_change(chunk, changed, id),
            ChangedZones::All { ids, .. } => {
                for id in ids.range((self.last_sent.clone().map_or(Unbounded, Excluded), Unbounded)) {
                    if chunk.len() >= CHUNK_BYTES {
                        return false;
                    }
                    write_change(chunk, changed, id);
                    self.last_sent = Some(id.clone());
                }
                self.last_sent = None;
            }
        }
        true
    }

    /// The revision is read after subscribing, so no later change is missed.
    fn reset(&self) -> Vec<u8> {
        let revision = self.app.store.snapshot().revision();
        format!("event: reset\ndata: {{\"revision\":{revision},\"change\":\"reset\"}}\n\n").into()
    }
}

/// No name has a character that JSON would escape.
fn write_change(out: &mut Vec<u8>, Changed { revision, world, deleted, .. }: &Changed, id: &ZoneId) {
    let change = if *deleted { "delete" } else { "put" };
    // Writing to a vector cannot fail.
    let _ = writeln!(out, r#"data: {{"revision":{revision},"world":"{world}","id":"{id}","change":"{change}"}}"#);
    out.push(b'\n');
}
