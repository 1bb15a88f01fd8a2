//! `GET /events`.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::harness::{TestApp, Wire};

pub struct Listener {
    wire: Wire,
    events: VecDeque<Value>,
}

impl Listener {
    pub fn open(app: &TestApp, query: &str) -> Self {
        let mut wire = Wire::begin(app, &format!("GET /events{query}"), &[]);
        let reply = wire.reply();
        assert_eq!((reply.status, reply.header("content-type")), (200, Some("text/event-stream")));
        Self { wire, events: VecDeque::new() }
    }

    pub fn next(&mut self) -> Value {
        while self.events.is_empty() {
            let text = String::from_utf8(self.wire.chunk().unwrap()).unwrap();
            for (name, data) in text.split_terminator("\n\n").filter_map(|event| event.split_once("data: ")) {
                let data: Value = serde_json::from_str(data).unwrap();
                assert_eq!(name, if data["change"] == "reset" { "event: reset\n" } else { "" });
                self.events.push_back(data);
            }
        }
        self.events.pop_front().unwrap()
    }
}

fn zone(id: &str) -> Value {
    json!({"id": id, "polygon": [[0, 0], [1, 0], [0, 1]]})
}

#[test]
fn a_listener_gets_a_reset_and_then_every_change_in_order() {
    let app = TestApp::start();
    app.post("/zones", &zone("old")).expect(201);
    let (mut all, mut cave) = (Listener::open(&app, ""), Listener::open(&app, "?world=cave"));
    app.delete("/zones/old").expect(204);
    app.post("/zones?world=cave", &zone("pond")).expect(201);

    let reset = json!({"revision": 1, "change": "reset"});
    let delete = json!({"revision": 2, "world": "default", "id": "old", "change": "delete"});
    let put = json!({"revision": 3, "world": "cave", "id": "pond", "change": "put"});
    assert_eq!([&cave.next(), &cave.next()], [&reset, &put]);
    assert_eq!([all.next(), all.next(), all.next()], [reset, delete, put]);
}

#[test]
fn a_listener_that_asks_for_the_status_gets_it_at_once_and_again() {
    let app = TestApp::start();
    let mut wire = Wire::begin(&app, "GET /events?status=true", &[]);
    assert_eq!(wire.reply().status, 200);
    let mut heard = String::new();
    for revision in [0, 1] {
        let status = format!("event: status\ndata: {{\"revision\":{revision},\"staleness\":0.000,\"timeout\":30}}\n\n");
        while !heard.contains(&status) {
            heard += &String::from_utf8(wire.chunk().unwrap()).unwrap();
        }
        app.post("/zones", &zone(&format!("zone-{revision}"))).expect(201);
    }
    assert!(heard.starts_with("event: reset\n"), "{heard}");
}

#[test]
fn a_bulk_write_is_announced_whole() {
    let app = TestApp::start();
    let mut listener = Listener::open(&app, "");
    listener.next();
    let ids: Vec<_> = (0..300).map(|index| format!("{index:03}")).collect();
    app.post("/zones", &json!({"zones": ids.iter().map(|id| zone(id)).collect::<Vec<_>>()})).expect(201);
    for id in ids {
        assert_eq!(listener.next()["id"], id);
    }
}

#[test]
fn a_world_that_is_copied_or_deleted_is_announced_zone_by_zone_and_is_not_held_for_a_slow_listener() {
    let app = TestApp::start();
    let ids: Vec<_> = (0..2000).map(|index| format!("{index:04}")).collect();
    app.post("/zones", &json!({"zones": ids.iter().map(|id| zone(id)).collect::<Vec<_>>()})).expect(201);
    let (mut last, _stalled) = (Listener::open(&app, "?world=m299"), Listener::open(&app, ""));
    last.next();
    for number in 0..300 {
        app.put(&format!("/worlds/m{number}"), &json!({"copy_of": "default"})).expect(201);
    }
    app.delete("/worlds/m299").expect(204);
    for (change, id) in ["put", "delete"].into_iter().flat_map(|change| ids.iter().map(move |id| (change, id))) {
        let event = last.next();
        assert_eq!([&event["change"], &event["id"]], [change, id]);
    }
    let held = app.metric("zonekeeper_in_flight_bytes").unwrap();
    assert!((1.0..100_000.0).contains(&held), "{held} bytes are held for 600,000 events");
}

#[test]
fn a_stream_outlives_every_timeout() {
    let flags = ["--header-timeout", "--body-timeout", "--reply-timeout", "--idle-timeout"].map(|flag| [flag, "0.25"]);
    let app = TestApp::with_flags(flags.as_flattened());
    let mut listener = Listener::open(&app, "");
    listener.next();
    assert_eq!(Wire::open(&app).line(), None);
    assert_eq!(Wire::open(&app).line(), None);
    app.post("/zones", &zone("pond")).expect(201);
    assert_eq!(listener.next()["id"], "pond");
}

#[test]
fn listeners_keep_up_with_many_writers() {
    const WRITERS: usize = 64;
    const WRITES_EACH: usize = 60;
    let app = TestApp::start();
    let (mut all, mut quiet) = (Listener::open(&app, ""), Listener::open(&app, "?world=quiet"));
    assert_eq!([&all.next()["change"], &quiet.next()["change"]], ["reset", "reset"]);
    std::thread::scope(|scope| {
        for writer in 0..WRITERS {
            let mut wire = Wire::open(&app);
            scope.spawn(move || {
                for side in 1..=WRITES_EACH {
                    let body = json!({"rect": {"min": [0, 0], "max": [side, side]}}).to_string();
                    wire.head(&format!("PUT /zones/{writer}"), &[&format!("Content-Length: {}", body.len())]);
                    wire.send(body).unwrap();
                    assert!(matches!(wire.reply().status, 200 | 201));
                }
            });
        }
        for revision in 1..=WRITERS * WRITES_EACH {
            let event = all.next();
            assert_eq!((&event["revision"], &event["change"]), (&json!(revision), &json!("put")));
        }
    });
    app.post("/zones?world=quiet", &zone("pond")).expect(201);
    assert_eq!(quiet.next()["id"], "pond");
}
