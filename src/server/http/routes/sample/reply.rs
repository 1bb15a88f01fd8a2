//! Sends a sample, streamed if it is large, and describes it for the spec.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::http::HeaderValue;
use axum::response::Response;
use serde_json::{Value, json};
use utoipa::IntoResponses;
use utoipa::openapi::{self, RefOr};

use crate::error::Result;
use crate::sample::Sample;
use crate::server::encode::{Encoder, Encoding};
use crate::server::http::App;
use crate::server::http::reply::{COMPLETE, SEED, typed};
use crate::server::http::seeding::Seeding;
use crate::server::http::stream::CHUNK_BYTES;

/// A reply that may be larger than this is streamed.
const MOST_WHOLE_BYTES: usize = 4 * CHUNK_BYTES;

/// About how many bytes are drawn and encoded in one step of work.
const BYTES_PER_STEP: usize = 8;

/// `memory` counts the points, and lasts as long as they do.
pub async fn send(
    app: &App,
    sample: Sample,
    seeding: &Seeding,
    encoding: Encoding,
    memory: impl Send + 'static,
) -> Result<Response> {
    let mut encoder = Encoder::new(sample, &seeding.text, encoding);
    let (is_complete, bytes) = (encoder.is_complete(), encoder.estimated_bytes());
    let body = if bytes <= MOST_WHOLE_BYTES {
        let whole = app.run(bytes / BYTES_PER_STEP, move |_| {
            let mut out = Vec::with_capacity(bytes);
            encoder.write(&mut out, usize::MAX);
            Ok(Body::from(out))
        });
        whole.await?
    } else {
        let chunks = app.stream(move |out, _| {
            let _held = &memory;
            Ok(encoder.write(out, CHUNK_BYTES))
        });
        Box::pin(chunks).await?
    };
    let mut response = match encoding {
        Encoding::Json => return Ok(typed("application/json", body)),
        Encoding::Csv => typed("text/csv", body),
        Encoding::Pairs | Encoding::Triples => typed("application/octet-stream", body),
    };
    let headers = response.headers_mut();
    headers.insert(COMPLETE, HeaderValue::from_static(if is_complete { "true" } else { "false" }));
    if let Some(seed) = seeding.is_new.then(|| HeaderValue::from_str(&seeding.text).ok()).flatten() {
        headers.insert(SEED, seed);
    }
    Ok(response)
}

/// The replies of `/zones/{id}/sample`.
pub struct Sampled;

/// The replies of `/sample`.
pub struct SampledByTag;

impl IntoResponses for Sampled {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let header = |kind, meaning| json!({"description": meaning, "schema": {"type": kind}});
        let mut points = json_reply(json!({"x": 1.25, "y": 7.5}));
        points["content"]["text/csv"] = json!({"schema": {"type": "string"}, "example": "x,y\n1.25,7.5\n"});
        points["content"]["application/octet-stream"] = json!({});
        points["headers"] = json!({
            "Zonekeeper-Seed": header("string", "With `csv` and `binary`, the new seed, if the request gave none."),
            "Zonekeeper-Complete": header("boolean", "With `csv` and `binary`, whether there are `n` points."),
        });
        described(json!({"200": points}))
    }
}

impl IntoResponses for SampledByTag {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let mut points = json_reply(json!({"x": 1.25, "y": 7.5, "zone": "pond"}));
        let point = &mut points["content"]["application/json"]["schema"]["properties"]["points"]["items"];
        point["properties"]["zone"] = json!({"type": "string", "description": "The first, in the order of `/locate`."});
        point["required"] = json!(["zone"]);
        described(json!({"200": points, "404": {"description": "`zone_not_found`: `exclude` names no zone."}}))
    }
}

fn json_reply(example_point: Value) -> Value {
    let number = json!({"type": "number"});
    let point = json!({
        "type": "object",
        "description": "The two axes of the plane, and the third when the height is known.",
        "properties": {"x": number, "y": number, "z": number},
    });
    let properties = json!({
        "seed": {"type": "string", "description": "The request's, or a new one. It gives these points again."},
        "complete": {"type": "boolean", "description": "False if the room ran out before `n` points."},
        "points": {"type": "array", "items": point},
    });
    json!({"description": "The points.", "content": {"application/json": {
        "schema": {"type": "object", "required": ["seed", "complete", "points"], "properties": properties},
        "example": {"seed": "ducks", "complete": true, "points": [example_point]},
    }}})
}

fn described(responses: Value) -> BTreeMap<String, RefOr<openapi::Response>> {
    serde_json::from_value(responses).expect("the description is valid OpenAPI")
}
