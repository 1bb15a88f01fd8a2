//! The replies of the sample routes, as the spec describes them.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use utoipa::IntoResponses;
use utoipa::openapi::{self, HeaderBuilder, Object, RefOr, Type};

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
