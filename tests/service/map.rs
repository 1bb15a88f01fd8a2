//! The map's files. What the page does is tested in a browser, under `web/tests`.

use std::fs;

use serde_json::json;

use crate::harness::TestApp;

#[test]
fn every_file_of_the_map_is_served_with_no_key_under_a_strict_policy() {
    let app = TestApp::with_flags(&["--write-key", "a-long-enough-write-key"]);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/map")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        let reply = app.get(&if name == "index.html" { "/".to_owned() } else { format!("/map/{name}") });
        assert_eq!(reply.status, 200, "{name} is newer than the build; touch src/lib.rs");
        assert_eq!(reply.text(), fs::read_to_string(entry.path()).unwrap());
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self';") && !policy.contains("unsafe"), "{policy}");
    }
    app.get("/map/missing.js").expect_error(404, "not_found");
}

#[test]
fn a_summary_with_rings_has_the_heights_that_the_map_shades_by() {
    let app = TestApp::start();
    let ramp = json!({"polygon": [[0, 0, 1], [9, 0, 3], [0, 9, 8]], "height": {"max": 5}, "transform": {"position": [0, 0, 10]}});
    app.put("/zones/ramp", &ramp).expect(201);
    let summary = app.get("/zones/ramp?rings=true").expect(200);
    assert_eq!([&summary["height"], &summary["ground"]], [&json!({"max": 15.0}), &json!({"min": 11.0, "max": 15.0})]);
}
