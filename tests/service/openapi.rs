//! The committed spec is the one that the handlers generate, and is complete.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{TestApp, operations, resolve, validator};

#[test]
fn the_committed_spec_is_the_one_served() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");
    let served = TestApp::start().get("/openapi.yaml").text();
    if std::env::var_os("ZONEKEEPER_BLESS").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == served, "openapi.yaml is out of date; run `ZONEKEEPER_BLESS=1 cargo test openapi`");
}

#[test]
fn every_operation_has_a_summary_a_tag_and_a_name_of_its_own() {
    let mut names = BTreeSet::new();
    for (method, pattern, operation) in operations() {
        assert!(operation["summary"].is_string() && operation["tags"][0].is_string(), "{method} {pattern}");
        assert!(names.insert(operation["operationId"].as_str().unwrap()), "{method} {pattern}");
    }
}

/// A body's examples, wherever OpenAPI lets them stand.
fn examples(media: &'static Value) -> Vec<&'static Value> {
    let named = media["examples"].as_object().into_iter().flat_map(|examples| examples.values());
    let of_schema = resolve(&media["schema"])["examples"].as_array().into_iter().flatten();
    media.get("example").into_iter().chain(named.map(|example| &example["value"])).chain(of_schema).collect()
}

#[test]
fn every_json_body_has_an_example_that_fits_its_schema() {
    let mut faults = Vec::new();
    for (method, pattern, operation) in operations() {
        let replies = operation["responses"].as_object().unwrap().iter().map(|(status, reply)| (&**status, reply));
        for (part, message) in replies.chain([("request", &operation["requestBody"])]) {
            let Some(media) = message["content"].get("application/json") else { continue };
            let examples = examples(media);
            if examples.is_empty() {
                faults.push(format!("{method} {pattern}, {part}: no example"));
            }
            let validator = validator(media.get("schema").unwrap_or(&Value::Bool(true)));
            let misfits = examples.iter().filter_map(|example| validator.validate(example).err());
            faults.extend(misfits.map(|fault| format!("{method} {pattern}, {part}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
