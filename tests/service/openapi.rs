//! The committed spec is the one that the handlers generate, and is complete.

use crate::harness::TestApp;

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
