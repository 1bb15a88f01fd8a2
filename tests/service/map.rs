//! The map's files. What the page does is tested in a browser, under `web/tests`.

use std::fs;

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
