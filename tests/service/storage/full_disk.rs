//! A disk that really fills up.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};

use super::{UNAVAILABLE, awkward, ids, padded, portrait, required, serve};

#[test]
#[ignore = "needs a file system of a few megabytes to fill"]
fn writes_get_503_while_queries_go_on_and_resume_once_there_is_room() {
    let folder = required("ZONEKEEPER_TEST_SMALL_DISK");
    let (store, ballast) = (format!("{folder}/zones.db"), format!("{folder}/ballast"));
    let app = serve(&store);
    app.allow_warning(UNAVAILABLE);
    app.put("/zones/awkward", &awkward()).expect(201);
    let original = portrait(&app, "awkward");
    let filling = io::copy(&mut io::repeat(1).take(64 << 20), &mut File::create(&ballast).unwrap());
    assert_eq!(filling.unwrap_err().kind(), ErrorKind::StorageFull);

    // The first failure may free some of the log, so a few writes can still fit.
    let large = padded("x".repeat(60_000));
    let mut stored = vec!["awkward".to_owned()];
    for id in (0..10).map(|n| format!("full-{n}")) {
        let reply = app.put(&format!("/zones/{id}"), &large);
        if reply.status == 201 {
            stored.push(id);
        } else {
            reply.expect_error(503, "store_unavailable");
            assert!(reply.header("retry-after").is_some());
        }
    }
    assert!(stored.len() < 5);
    assert_eq!((ids(&app), portrait(&app, "awkward")), (stored.clone(), original.clone()));
    app.get("/ready").expect(200);
    assert_eq!(app.metric("zonekeeper_store_available"), Some(0.0));
    assert!(app.log().contains("disk is full"));

    fs::remove_file(&ballast).unwrap();
    app.put("/zones/later", &large).expect(201);
    stored.push("later".into());
    assert_eq!(app.metric("zonekeeper_store_available"), Some(1.0));

    drop(app);
    let app = serve(&store);
    assert_eq!((ids(&app), portrait(&app, "awkward")), (stored, original));
}
