//! What each release answered, and what it let a Rust program call, still holds.
//!
//! Each `tests/fixtures/release-*.jsonl` was recorded from that release's binary, on an empty memory store, and is never
//! recorded again. A line is a request and its reply, and a later file has what the earlier ones lack. Left out of the
//! replies is what may change: the `detail` of an error, the `reason` for skipping an object, the `version`, a `cursor`,
//! `plan` or `expires_at`, the tags that an import infers from Godot and Unity, and the bodies of the pages, the spec and
//! the metrics.

mod rust_engine;
mod rust_interface;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::events::Listener;
use crate::harness::{Reply, TestApp, number};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exchange {
    /// The method and the path.
    call: String,
    #[serde(default)]
    send: Message,
    status: u16,
    reply: Message,
}

/// Headers, and a body in at most one of the forms.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Message {
    headers: Map<String, Value>,
    json: Option<Value>,
    text: Option<String>,
    hex: Option<String>,
}

impl Message {
    fn body(&self) -> Option<Vec<u8>> {
        let from_hex = |hex: &String| {
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
        };
        let text = self.json.as_ref().map(Value::to_string).or(self.text.clone());
        text.map(String::into_bytes).or(self.hex.as_ref().map(from_hex))
    }
}

impl Exchange {
    fn ask(&self, app: &TestApp) -> Reply {
        let (method, path) = self.call.split_once(' ').unwrap();
        let mut call = app.request(method, path);
        for (name, value) in &self.send.headers {
            call = call.header(name, value.as_str().unwrap());
        }
        match self.send.body() {
            Some(body) => call.body(body).send(),
            None => call.send(),
        }
    }

    fn check(&self, reply: &Reply) -> Result<(), String> {
        if reply.status != self.status {
            return Err(format!("the status is {}, not {}: {:.300}", reply.status, self.status, reply.text()));
        }
        for (name, value) in &self.reply.headers {
            // An `ETag` was the revision alone, and now goes on with a checksum.
            let revision = reply.etag_revision().filter(|_| name == "etag").map(|revision| format!("\"{revision}\""));
            keeps(value, &revision.as_deref().or(reply.header(name)).into(), name)?;
        }
        match (&self.reply.json, self.reply.body()) {
            (Some(recorded), _) if self.is_moved_within_margin(recorded, &reply.json()) => Ok(()),
            (Some(recorded), _) => keeps(recorded, &reply.json(), "body"),
            (None, Some(recorded)) if recorded != reply.body => Err(format!("the body is {:.300}", reply.text())),
            (None, _) => Ok(()),
        }
    }

    /// Moves with a margin turn round coarser arcs than they did, within the margin's 1%: see the changelog.
    fn is_moved_within_margin(&self, recorded: &Value, found: &Value) -> bool {
        let is_move = ["/nearest?", "/raycast?", "/path?"].iter().any(|route| self.call.contains(route));
        let is_kept = |field: &str| match [recorded, found].map(|reply| reply.pointer(field)) {
            [Some(Value::Number(was)), Some(is @ Value::Number(_))] => {
                (was.as_f64().unwrap() - number(is)).abs() <= 0.005
            }
            [was, is] => was == is,
        };
        let fields = ["/point/x", "/point/y", "/distance", "/inside", "/hit", "/fraction", "/found", "/length"];
        is_move && self.call.ends_with("&margin=0.5") && self.status == 200 && fields.into_iter().all(is_kept)
    }
}

/// Passes if `found` is `recorded`, but for fields that its objects have gained.
pub fn keeps(recorded: &Value, found: &Value, path: &str) -> Result<(), String> {
    match (recorded, found) {
        (Value::Object(recorded), Value::Object(found)) => recorded.iter().try_for_each(|(name, value)| {
            let path = format!("{path}.{name}");
            keeps(value, found.get(name).ok_or(format!("{path} is gone"))?, &path)
        }),
        (Value::Array(recorded), Value::Array(found)) if recorded.len() == found.len() => {
            (0..recorded.len()).try_for_each(|at| keeps(&recorded[at], &found[at], &format!("{path}[{at}]")))
        }
        _ if recorded == found => Ok(()),
        _ => Err(format!("{path} is {:.300}, not {:.300}", found.to_string(), recorded.to_string())),
    }
}

#[test]
fn the_replies_of_release_0_1_0_are_kept() {
    replay(include_str!("../fixtures/release-0.1.0.jsonl"));
}

#[test]
fn the_replies_of_release_1ca6a4f_are_kept() {
    replay(include_str!("../fixtures/release-1ca6a4f.jsonl"));
}

/// A file with another prefix is taken for another file of that name, and so deletes nothing: see the changelog.
fn apply_announced_break(exchange: &mut Exchange) {
    if exchange.call == "POST /import?world=wkt&source=a.wkt&dry_run=true&rings=true" {
        exchange.reply.json.as_mut().unwrap()["deleted"] = Value::Array(Vec::new());
    }
}

fn replay(recording: &str) {
    let app = TestApp::start();
    let mut changes = Vec::new();
    for (line, text) in (1..).zip(recording.lines()) {
        let mut exchange: Exchange = serde_json::from_str(text).unwrap();
        apply_announced_break(&mut exchange);
        // A heartbeat in the same millisecond as the last one changes nothing, and so takes no revision.
        if exchange.call.starts_with("PUT /worlds/") {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let outcome = match (exchange.call.strip_prefix("GET /events"), &exchange.reply.json) {
            // A stream has no end, so its first event stands for its body.
            (Some(query), Some(first)) => keeps(first, &Listener::open(&app, query).next(), "event"),
            _ => exchange.check(&exchange.ask(&app)),
        };
        changes.extend(outcome.err().map(|change| format!("line {line}, {}: {change}", exchange.call)));
    }
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}

#[test]
fn a_reply_may_gain_a_field_and_change_in_no_other_way() {
    let recorded = r#"{"a": [{"x": 0.1}], "b": null}"#.parse().unwrap();
    let is_kept = |found: &str| keeps(&recorded, &found.parse().unwrap(), "").is_ok();
    assert!(is_kept(r#"{"a": [{"x": 0.1, "y": 2}], "b": null, "c": 3}"#));
    assert!(!is_kept(r#"{"a": [{"x": 0.10000000000000002}], "b": null}"#));
    assert!(!is_kept(r#"{"a": [{"x": 0.1}, {"x": 0.1}], "b": null}"#));
    assert!(!is_kept(r#"{"a": [{"x": 0.1}]}"#));
}
