//! The OpenAPI document: what the handlers declare, plus what holds for all of them.

mod names;
mod parameters;
mod warnings;

use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;

use self::names::{members, name_inline_schemas};
use self::parameters::spread_groups;
use self::warnings::describe_warnings;
use super::net::keys::Access;
use super::routes::declare::Endpoint;
use crate::api::reply::{PROBLEM_JSON, Problem};
use crate::error::Code;

const DESCRIPTION: &str = "Exact point-in-zone tests, uniform random points and paths, for game servers.

A zone is named by its world and its id; `world` defaults to `default`. Bodies are read as JSON whatever their \
`Content-Type`, and may have `Content-Encoding: gzip`. Field names also work in camelCase and PascalCase. An unknown \
field or parameter is a 400. Callers must ignore reply fields and error codes that they do not know.";

/// The examples make, change and delete zones, so they keep to a world of their own.
const EXAMPLE_WORLD: &str = "example";

/// The refusals that come from outside the handlers: status, name, meaning.
const REFUSALS: [(&str, &str, &str); 8] = [
    ("400", "InvalidRequest", "`invalid_request`: a field or parameter is wrong, missing or unknown."),
    ("401", "Unauthorized", "`unauthorized`: the key is missing or wrong."),
    ("403", "Forbidden", "`forbidden`: a read key may not write, or the `Origin` or `Host` is not allowed."),
    (
        "404",
        "NotFound",
        "`zone_not_found`: the world has no such zone. For a write, `world_not_found`: it has expired.",
    ),
    ("408", "Timeout", "`timeout`: the request came too slowly."),
    ("413", "TooLarge", "`too_large`: past a limit, which `detail` names with its flag."),
    ("415", "UnsupportedEncoding", "`unsupported_encoding`: the body's `Content-Encoding` is not `gzip`."),
    ("503", "Unavailable", "`overloaded`, `store_unavailable` or `not_ready`: retry after `Retry-After` seconds."),
];

pub fn complete(declared: &OpenApi, endpoints: &[Endpoint]) -> Value {
    let mut spec = json!(declared);
    spec["info"] = json!({
        "title": "zonekeeper",
        "version": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
    });
    spec["security"] = json!([{"key": []}]);

    let components = &mut spec["components"];
    components["schemas"]["Problem"] = json!(Problem::schema());
    components["schemas"]["Problem"]["properties"]["code"]["enum"] = json!(Code::ALL.map(Code::label).as_slice());
    components["securitySchemes"]["key"] =
        json!({"type": "http", "scheme": "bearer", "description": "Needed once the server has any key."});
    components["parameters"]["MinRevision"] = json!({
        "name": "Zonekeeper-Min-Revision",
        "in": "header",
        "description": "Wait up to 2 s for this revision, to read your own write on another replica.",
        "schema": {"type": "integer", "minimum": 0},
    });
    components["headers"]["Revision"] = json!({
        "description": "The store's revision after this write.",
        "required": true,
        "schema": {"type": "integer", "minimum": 0},
    });
    for (_, name, description) in REFUSALS {
        components["responses"][name] = json!({"description": description, "content": problem_content()});
    }
    components["responses"]["Unavailable"]["headers"]["Retry-After"] =
        json!({"description": "Seconds to wait.", "required": true, "schema": {"type": "integer"}});

    for Endpoint { method, pattern, access } in endpoints {
        let item = spec["paths"].get_mut(pattern);
        if let Some(operation) = item.and_then(|item| item.get_mut(method.as_str().to_lowercase())) {
            complete_operation(pattern, *access, operation);
        }
    }
    name_inline_schemas(&mut spec);
    describe_warnings(&mut spec);
    spec
}

fn complete_operation(pattern: &str, access: Access, operation: &mut Value) {
    spread_groups(operation);
    if access != Access::Public {
        let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
        parameters.push(json!({"$ref": "#/components/parameters/MinRevision"}));
        operation["parameters"] = parameters.into();
    }
    let parameters = operation.get_mut("parameters").and_then(Value::as_array_mut);
    for world in parameters.into_iter().flatten().filter(|parameter| parameter["name"] == "world") {
        world["example"] = EXAMPLE_WORLD.into();
    }
    operation.get_mut("requestBody").into_iter().for_each(describe_raw_bodies);
    members(&mut operation["responses"]).for_each(describe_raw_bodies);
    let has_body = operation.get("requestBody").is_some();
    let Some(responses) = operation["responses"].as_object_mut() else { return };
    for (status, response) in responses.iter_mut() {
        if status.starts_with(['4', '5']) {
            response["content"] = problem_content();
        } else if access == Access::Write {
            response["headers"]["Zonekeeper-Revision"] = json!({"$ref": "#/components/headers/Revision"});
        }
    }
    for (status, name, _) in REFUSALS {
        let applies = match status {
            "403" | "503" => true,
            "404" => pattern.contains("{id}") || access == Access::Write,
            "408" | "415" => has_body,
            _ => access != Access::Public,
        };
        if applies {
            responses.entry(status).or_insert_with(|| json!({"$ref": format!("#/components/responses/{name}")}));
        }
    }
    responses.sort_keys();
}

/// A generator leaves out a request or a reply whose body has no schema. JSON and YAML are parsed, so are not strings.
fn describe_raw_bodies(message: &mut Value) {
    for (kind, media) in message.get_mut("content").and_then(Value::as_object_mut).into_iter().flatten() {
        if kind == "application/octet-stream" {
            media["schema"] = json!({"type": "string", "format": "binary"});
        } else if media.get("schema").is_none() && !kind.ends_with("json") && !kind.ends_with("yaml") {
            media["schema"] = json!({"type": "string"});
        }
    }
}

fn problem_content() -> Value {
    json!({PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}})
}
