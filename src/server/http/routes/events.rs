//! `GET /events`: changes to zones, as server-sent events.

use std::convert::Infallible;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CACHE_CONTROL;
use axum::response::IntoResponse;
use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::server::http::App;
use crate::server::http::declare::Routes;
use crate::server::http::extract::Params;
use crate::server::http::reply::typed;
use crate::server::store::{Changed, Event};

/// Proxies close a stream that stays silent for long.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// The time between `status` events, which is about how long a listener takes to notice that they have stopped.
const STATUS_PERIOD: Duration = Duration::from_secs(2);

/// A chunk holds every change that is ready, up to about this many bytes, so that a listener holds little memory.
const CHUNK_BYTES: usize = 32 << 10;

/// The most changes of other worlds that a listener passes over before it lets other requests run.
const CHANGES_A_TURN: usize = 16_384;

pub fn router() -> Routes {
    Routes::new().read(routes!(get_events))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EventParams {
    /// Only the changes in this world. Absent or `*`: those in every world.
    world: Option<String>,
    /// Also send an event named `status`, at once and every 2 s. Its data is `{"revision","staleness"}`: the revision
    /// that this server has, and the seconds since that was known to be the latest.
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
    let listener = Listener { events: app.store.subscribe(), app, world, changes: Arc::default(), sent: 0 };
    let first = listener.reset();
    let rest = stream::unfold(listener, |mut listener| async { Some((listener.next().await?, listener)) });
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
        let event = format!("event: status\ndata: {{\"revision\":{revision},\"staleness\":{staleness:.3}}}\n\n");
        Some((event.into_bytes(), (app, STATUS_PERIOD)))
    })
}

struct Listener {
    app: App,
    events: Receiver<Event>,
    world: Option<String>,
    /// The write that is being sent, and how many of its changes have been.
    changes: Arc<[Changed]>,
    sent: usize,
}

impl Listener {
    /// The next chunk of the stream, or `None` at its end.
    async fn next(&mut self) -> Option<Vec<u8>> {
        let heartbeat = tokio::time::Instant::now() + HEARTBEAT;
        loop {
            tokio::task::yield_now().await;
            let (chunk, has_caught_up) = self.take_ready()?;
            if !chunk.is_empty() {
                return Some(chunk);
            }
            if has_caught_up {
                match tokio::time::timeout_at(heartbeat, self.events.recv()).await {
                    Ok(Ok(Event::Changes(changes))) => (self.changes, self.sent) = (changes, 0),
                    Ok(Ok(Event::Reset) | Err(RecvError::Lagged(_))) => return Some(self.start_over()),
                    Ok(Err(RecvError::Closed)) => return None,
                    Err(_) => return Some(b":\n\n".into()),
                }
            }
        }
    }

    /// Encodes the changes of as many writes as fit in a chunk, and says whether those were all. Many writes can land
    /// between two turns of this task, so taking one a turn would fall behind.
    fn take_ready(&mut self) -> Option<(Vec<u8>, bool)> {
        let mut chunk = Vec::new();
        for _ in 0..CHANGES_A_TURN {
            if let Some(changed) = self.changes.get(self.sent) {
                self.sent += 1;
                if self.world.as_ref().is_none_or(|world| world == changed.world.as_str()) {
                    write_change(&mut chunk, changed).ok()?;
                }
            } else {
                (self.changes, self.sent) = (Arc::default(), 0);
                match self.events.try_recv() {
                    Ok(Event::Changes(changes)) => self.changes = changes,
                    Ok(Event::Reset) | Err(TryRecvError::Lagged(_)) => chunk.extend(self.start_over()),
                    Err(TryRecvError::Empty | TryRecvError::Closed) => return Some((chunk, true)),
                }
            }
            if chunk.len() >= CHUNK_BYTES {
                break;
            }
        }
        Some((chunk, false))
    }

    /// Drops what is still queued, which is older than the reset that this gives.
    fn start_over(&mut self) -> Vec<u8> {
        self.events = self.events.resubscribe();
        self.reset()
    }

    /// The revision is read after subscribing, so no later change is missed.
    fn reset(&self) -> Vec<u8> {
        let revision = self.app.store.snapshot().revision();
        format!("event: reset\ndata: {{\"revision\":{revision},\"change\":\"reset\"}}\n\n").into()
    }
}

fn write_change(out: &mut Vec<u8>, changed: &Changed) -> std::io::Result<()> {
    #[derive(Serialize)]
    struct Data<'a> {
        revision: u64,
        world: &'a str,
        id: &'a str,
        change: &'a str,
    }
    let Changed { revision, world, id, deleted } = changed;
    let change = if *deleted { "delete" } else { "put" };
    out.write_all(b"data: ")?;
    serde_json::to_writer(&mut *out, &Data { revision: *revision, world: world.as_str(), id: id.as_str(), change })?;
    out.write_all(b"\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::zone::{WorldName, ZoneId};

    #[tokio::test]
    async fn a_listener_that_falls_behind_gets_a_reset_in_place_of_what_it_missed() {
        let (sender, events) = tokio::sync::broadcast::channel(2);
        let announce = |id| {
            let id = ZoneId::parse(id).unwrap();
            let changed = Changed { revision: 1, world: WorldName::default(), id, deleted: false };
            sender.send(Event::Changes([changed].into())).unwrap();
        };
        let mut listener =
            Listener { app: App::in_memory().await, events, world: None, changes: Arc::default(), sent: 0 };
        ["a", "b", "c"].into_iter().for_each(announce);
        assert!(listener.next().await.unwrap().starts_with(b"event: reset\n"));
        ["later", "last"].into_iter().for_each(announce);
        let chunk = String::from_utf8(listener.next().await.unwrap()).unwrap();
        assert!(chunk.contains("later") && chunk.contains("last"), "one turn should take every write: {chunk}");
    }
}
