//! The headers that are read before any route: `Content-Encoding`, `Host` and `Origin`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::harness::{Reply, TestApp, Wire, eventually};

const POND: &str = r#"{"id": "pond", "rect": {"min": [0, 0], "max": [9, 9]}}"#;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn post(app: &TestApp, path: &str, coding: &str, body: impl Into<Vec<u8>>) -> Reply {
    app.request("POST", path).header("Content-Encoding", coding).body(body).send()
}

#[test]
fn a_gzipped_body_is_read_and_its_connection_stays_open() {
    let app = TestApp::start();
    let reply = post(&app, "/zones", "gzip", gzip(POND));
    assert_eq!(reply.expect(201)["area"], 81.0);
    assert_eq!(reply.header("connection"), None);

    let points = json!({"points": [[1, 1], [10, 1]]});
    let plain = app.post("/zones/pond/contains", &points).expect(200);
    assert_eq!(post(&app, "/zones/pond/contains", "gzip", gzip(&points.to_string())).expect(200), plain);
    assert_eq!(post(&app, "/zones/pond/contains", "identity", points.to_string()).expect(200), plain);
}

#[test]
fn the_limit_on_a_body_applies_once_it_is_decompressed() {
    let app = TestApp::with_flags(&["--max-body", "10000"]);
    let over = gzip(&format!("{POND:10001}"));
    assert!(over.len() < 1000);
    let problem = post(&app, "/zones", "gzip", over).expect_error(413, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--max-body"), "{problem}");
    post(&app, "/zones", "gzip", gzip(&format!("{POND:10000}"))).expect(201);
}

#[test]
fn a_decompressed_body_counts_against_the_memory_cap() {
    const MIB: usize = 1 << 20;
    let app = TestApp::start();
    let in_flight = || app.metric("zonekeeper_in_flight_bytes").unwrap() as usize;
    let body = gzip(&(POND.to_owned() + &" ".repeat(4 * MIB)));
    let (most, last_byte) = body.split_at(body.len() - 1);
    let length = format!("Content-Length: {}", body.len());
    let mut wire = Wire::begin(&app, "POST /zones", &["Content-Encoding: gzip", &length]);
    wire.send(most).unwrap();
    eventually("what has been decompressed is counted", || in_flight() >= 4 * MIB);
    wire.send(last_byte).unwrap();
    wire.reply().expect(201);
    eventually("the memory is free", || in_flight() == 0);
}

#[test]
fn a_body_that_is_not_whole_gzip_is_a_400() {
    let app = TestApp::start();
    let whole = gzip(POND);
    for body in [POND.as_bytes(), &whole[..whole.len() - 4], &[&whole[..], b"and then some more"].concat()] {
        let problem = post(&app, "/zones", "gzip", body).expect_error(400, "invalid_request");
        assert!(problem["detail"].as_str().unwrap().contains("corrupt"), "{problem}");
    }
    app.get("/zones/pond").expect_error(404, "zone_not_found");
}

#[test]
fn every_member_of_a_gzip_file_is_read() {
    let lines = ["POLYGON ((0 0, 1 0, 1 1, 0 0))\n", "POLYGON ((5 0, 6 0, 6 1, 5 0))\n"];
    assert_eq!(post(&TestApp::start(), "/import", "gzip", lines.map(gzip).concat()).expect(200)["created"], 2);
}

#[test]
fn an_unknown_coding_is_a_415_unless_there_is_no_body() {
    let app = TestApp::start();
    for coding in ["br", "utf-8", "gzip, gzip"] {
        let reply = post(&app, "/zones", coding, POND);
        reply.expect_error(415, "unsupported_encoding");
        assert_eq!(reply.header("accept-encoding"), Some("gzip"));
    }
    app.request("GET", "/zones").header("Content-Encoding", "br").send().expect(200);
}

#[test]
fn a_request_needs_exactly_one_host() {
    let app = TestApp::start();
    let ask = |version: &str, hosts: usize| {
        let mut wire = Wire::open(&app);
        wire.send(format!("GET /health HTTP/{version}\r\n{}\r\n", "Host: localhost\r\n".repeat(hosts))).unwrap();
        wire.reply()
    };
    for (version, hosts) in [("1.1", 0), ("1.1", 2), ("1.0", 2)] {
        let problem = ask(version, hosts).expect_error(400, "invalid_request");
        assert!(problem["detail"].as_str().unwrap().contains("Host"), "{problem}");
    }
    ask("1.1", 1).expect(200);
    ask("1.0", 0).expect(200);
}

#[test]
fn every_reply_varies_by_origin_once_one_is_allowed() {
    const GAME: &str = "https://game.example";
    let varies =
        |reply: Reply| reply.header("vary").is_some_and(|names| names.split(", ").any(|name| name == "origin"));
    let app = TestApp::with_flags(&["--allow-origin", GAME]);
    for path in ["/zones", "/zones/absent/contains?x=1&y=1", "/", "/nowhere"] {
        assert!(varies(app.get(path)), "{path}");
        for origin in [GAME, "https://other.example", &app.url()] {
            assert!(varies(app.request("GET", path).header("Origin", origin).send()), "{path} from {origin}");
        }
    }
    assert!(!varies(TestApp::start().get("/zones")));
}
