//! Gives the reply of every query its `warnings`, as `Reply::answer` does.

use serde_json::{Value, json};

use super::names::members;

/// The groups of routes that answer questions about places.
const QUERY_TAGS: [&str; 3] = ["queries", "movement", "tracking"];

/// Every reply's schema must have a name by now.
pub fn describe_warnings(spec: &mut Value) {
    let is_query = |operation: &&mut Value| {
        QUERY_TAGS.iter().any(|tag| operation["tags"][0] == *tag) || operation["operationId"] == "get_mesh"
    };
    let schema_of = |operation: &mut Value| {
        let reference = operation.pointer("/responses/200/content/application~1json/schema/$ref")?;
        Some(reference.as_str()?.strip_prefix('#')?.to_owned())
    };
    let replies: Vec<_> =
        members(&mut spec["paths"]).flat_map(members).filter(is_query).filter_map(schema_of).collect();
    let description = "Present only if a tag or a world that the request names matches nothing.";
    for pointer in replies {
        if let Some(reply) = spec.pointer_mut(&pointer) {
            reply["properties"]["warnings"] =
                json!({"type": "array", "items": {"type": "string"}, "description": description});
        }
    }
}
