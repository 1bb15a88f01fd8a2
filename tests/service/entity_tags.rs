//! An `ETag` changes whenever its reply does, and goes on guarding writes.

use serde_json::{Value, json};

use crate::harness::TestApp;

fn circle(radius: u32) -> Value {
    json!({"circle": {"radius": radius}})
}

fn etag(app: &TestApp, path: &str) -> String {
    app.get(path).header("etag").unwrap().to_owned()
}

#[test]
fn a_store_that_gives_out_a_revision_again_tells_the_two_zones_apart() {
    let [before, same, other] = [5, 5, 9].map(|radius| {
        let app = TestApp::start();
        assert_eq!(app.put("/zones/pond", &circle(radius)).expect(201)["revision"], 1);
        app
    });
    let tag = etag(&before, "/zones/pond");
    let revalidate = |app: &TestApp| app.request("GET", "/zones/pond").header("If-None-Match", &tag).send();
    revalidate(&same).expect(304);
    assert_eq!(revalidate(&other).expect(200)["definition"]["circle"]["radius"], 9.0);

    let replace = |app: &TestApp| app.request("PUT", "/zones/pond").header("If-Match", &tag).json(&circle(1)).send();
    replace(&other).expect_error(412, "revision_mismatch");
    replace(&same).expect(200);
    same.request("GET", "/zones/pond").header("Zonekeeper-Min-Revision", &tag).send().expect(200);
}

#[test]
fn a_reply_that_depends_on_other_zones_changes_its_tag_with_them() {
    let app = TestApp::start();
    app.put("/zones/ground", &circle(10)).expect(201);
    app.put("/zones/pond", &circle(1)).expect(201);
    app.put("/zones/dry", &json!({"compose": [{"add": "ground"}, {"subtract": "pond"}]})).expect(201);
    let tags = || ["/zones/dry", "/zones/dry/mesh", "/zones/ground/mesh?exclude=pond"].map(|path| etag(&app, path));
    let before = tags();
    app.put("/zones/far", &circle(3)).expect(201);
    assert_eq!(tags(), before);
    app.put("/zones/pond", &circle(2)).expect(200);
    assert!(tags().iter().zip(&before).all(|(now, before)| now != before));

    // The composed zone itself is as it was read, so it may be written, once.
    let rename =
        || app.request("PATCH", "/zones/dry").header("If-Match", &before[0]).json(&json!({"name": "Dry"})).send();
    rename().expect(200);
    rename().expect_error(412, "revision_mismatch");
}
