//! Sends a sample, streamed if it is large, and describes it for the spec.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::http::HeaderValue;
use axum::response::Response;
use serde_json::{Value, json};
use utoipa::IntoResponses;
use utoipa::openapi::{self, HeaderBuilder, Object, RefOr, Type};

use crate::error::Result;
use crate::sample::Sample;
use crate::server::encode::{Encoder, Encoding};
use crate::server::http::App;
use crate::server::http::reply::{COMPLETE, SEED, typed, warnings_member};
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
    warnings: &[String],
    memory: impl Send + 'static,
) -> Result<Response> {
    let mut encoder = Encoder::new(sample, &seeding.text, encoding).ending_with(warnings_member(warnings));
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
        let mut points = json_reply(json!({"x": 1.25, "y": 7.5}));
        points["content"]["text/csv"] = json!({"schema": {"type": "string"}, "example": "x,y\n1.25,7.5\n"});
        points["content"]["application/octet-stream"] = json!({});
        let mut points = described(&points);
        for (name, kind, meaning) in [
            ("Zonekeeper-Seed", Type::String, "With `csv` and `binary`, the new seed, if the request gave none."),
            ("Zonekeeper-Complete", Type::Boolean, "With `csv` and `binary`, whether there are `n` points."),
        ] {
            let header = HeaderBuilder::new().schema(Some(Object::with_type(kind))).description(Some(meaning));
            points.headers.insert(name.into(), header.build().into());
        }
        [("200".into(), points.into())].into()
    }
}

impl IntoResponses for SampledByTag {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let mut points = json_reply(json!({"x": 1.25, "y": 7.5, "zone": "pond"}));
        let point = &mut points["content"]["application/json"]["schema"]["properties"]["points"]["items"];
        point["properties"]["zone"] = json!({"type": "string", "description": "The first, in the order of `/locate`."});
        point["required"] = json!(["zone"]);
        let not_found = openapi::Response::new("`zone_not_found`: `exclude` names no zone.");
        [("200".into(), described(&points).into()), ("404".into(), not_found.into())].into()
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

/// Passes `content` on as it is written. Parsing it into utoipa's types would compile a reader for all of OpenAPI.
fn described(reply: &Value) -> openapi::Response {
    let mut response = openapi::Response::new(reply["description"].as_str().unwrap_or_default());
    response.extensions.get_or_insert_default().insert("content".into(), reply["content"].clone());
    response
}
