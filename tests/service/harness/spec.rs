//! Holds a reply to the spec that the binary serves.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use jsonschema::Validator;
use serde_json::{Value, json};

use super::{Reply, TestApp};

/// The spec, fetched once: every server in a run is the same binary.
pub fn spec() -> &'static Value {
    static SPEC: OnceLock<Value> = OnceLock::new();
    SPEC.get_or_init(|| {
        let app = TestApp::start();
        let yaml = app.agent.get(app.url() + "/openapi.yaml").call().unwrap().body_mut().read_to_string().unwrap();
        yaml_serde::from_str(&yaml).unwrap()
    })
}

/// Each operation in the spec, with its method in capitals and its path.
pub fn operations() -> impl Iterator<Item = (String, &'static str, &'static Value)> {
    spec()["paths"].as_object().unwrap().iter().flat_map(|(pattern, item)| {
        item.as_object().unwrap().iter().map(move |(method, operation)| (method.to_uppercase(), &**pattern, operation))
    })
}

#[track_caller]
pub fn check(method: &str, path: &str, reply: &Reply) {
    let call = format!("{method} {path:.200} answered {}", reply.status);
    let declared = match operation(method, path) {
        Some(operation) => resolve(&operation["responses"][reply.status.to_string()]),
        // Preflights, HEAD and the files of the pages are outside the spec; refusals never are.
        None if reply.status < 400 || method == "HEAD" => return,
        None => &spec()["components"]["responses"]["NotFound"],
    };
    assert!(declared.is_object(), "{call}, which the spec does not list: {:.500}", reply.text());
    for (name, header) in declared["headers"].as_object().into_iter().flatten() {
        assert!(resolve(header)["required"] != true || reply.header(name).is_some(), "{call} with no {name}");
    }
    let Some(content) = declared.get("content") else {
        return assert!(reply.body.is_empty(), "{call} with a body, which the spec does not list");
    };
    let kind = reply.header("content-type").and_then(|kind| kind.split(';').next()).unwrap_or_default();
    let media = content.get(kind).unwrap_or_else(|| panic!("{call} as {kind:?}, which the spec does not list"));
    if kind.ends_with("json")
        && let Some(schema) = media.get("schema")
        && let Err(fault) = validator(schema).validate(&reply.json())
    {
        panic!("{call} off the spec, at {}: {:.500}", fault.instance_path(), fault.to_string());
    }
}

fn operation(method: &str, path: &str) -> Option<&'static Value> {
    let matches = |pattern: &str| {
        let same = |(wanted, found): (&str, &str)| wanted == found || wanted.starts_with('{') && !found.is_empty();
        pattern.split('/').count() == path.split('/').count() && pattern.split('/').zip(path.split('/')).all(same)
    };
    let (_, item) = spec()["paths"].as_object()?.iter().find(|(pattern, _)| matches(pattern))?;
    item.get(method.to_lowercase())
}

pub fn resolve(value: &'static Value) -> &'static Value {
    value["$ref"].as_str().map_or(value, |reference| spec().pointer(&reference[1..]).expect(reference))
}

pub fn validator(schema: &Value) -> Arc<Validator> {
    static VALIDATORS: Mutex<BTreeMap<String, Arc<Validator>>> = Mutex::new(BTreeMap::new());
    let key = schema.to_string();
    if let Some(known) = VALIDATORS.lock().unwrap().get(&key) {
        return known.clone();
    }
    let rooted = json!({"allOf": [schema], "components": spec()["components"]});
    let built = Arc::new(jsonschema::validator_for(&rooted).unwrap());
    VALIDATORS.lock().unwrap().insert(key, built.clone());
    built
}
