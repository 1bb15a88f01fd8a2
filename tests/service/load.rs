//! The bounds on what one client can take: time, connections and memory.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Reply, TestApp, Wire, eventually};

const IN_FLIGHT: &str = "zonekeeper_in_flight_bytes";
const CONNECTIONS: &str = "zonekeeper_connections";

fn with_pond(flags: &[&str]) -> TestApp {
    let app = TestApp::with_flags(flags);
    app.put("/zones/pond", &json!({"rect": {"min": [0, 0], "max": [9, 9]}})).expect(201);
    app
}

#[track_caller]
fn assert_names(reply: &Reply, status: u16, code: &str, cause: &str) {
    let problem = reply.expect_error(status, code);
    assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    assert_eq!(reply.header("content-type"), Some("application/problem+json"));
    assert_eq!(reply.header("retry-after").is_some(), status == 503);
}

#[test]
fn headers_that_trickle_in_get_a_408_even_on_a_used_connection() {
    let app = TestApp::with_flags(&["--header-timeout", "0.1"]);
    let mut wire = Wire::begin(&app, "GET /health", &[]);
    wire.reply().expect(200);
    wire.send("GET /health HTTP/1.1\r\nSlow: ").unwrap();
    eventually("the trickle is cut off", || {
        let _ = wire.send("z");
        app.metric("zonekeeper_connections_refused_total{code=\"timeout\"}") == Some(1.0)
    });
    assert_names(&wire.reply(), 408, "timeout", "--header-timeout");
}

#[test]
fn an_unused_connection_outlives_the_header_timeout_but_not_the_idle_one() {
    let app = TestApp::with_flags(&["--header-timeout", "0.05"]);
    let mut wire = Wire::begin(&app, "GET /health", &[]);
    wire.reply().expect(200);
    sleep(Duration::from_millis(300));
    wire.head("GET /health", &[]);
    wire.reply().expect(200);

    let app = TestApp::with_flags(&["--idle-timeout", "0.05"]);
    assert_eq!(Wire::open(&app).line(), None);
}

#[test]
fn a_body_that_stalls_gets_a_408_and_gives_its_memory_back() {
    let app = TestApp::with_flags(&["--body-timeout", "0.1"]);
    let mut wire = Wire::begin(&app, "POST /zones", &["Content-Length: 100"]);
    wire.send("{\"polygon\":").unwrap();
    let reply = wire.reply();
    assert_names(&reply, 408, "timeout", "--body-timeout");
    assert_eq!(reply.header("connection"), Some("close"));
    assert_eq!(app.metric(IN_FLIGHT), Some(0.0));
}

#[test]
fn a_body_past_the_limit_gets_a_413_however_it_is_sent() {
    let app = with_pond(&["--max-body", "1000"]);
    let post =
        |length| app.request("POST", "/zones/pond/contains").body(format!("{:length$}", "{\"points\":[]}")).send();
    post(1000).expect(200);
    assert_names(&post(1001), 413, "too_large", "the limit is 1000, set by --max-body");

    // This client writes everything before it reads, and must still find the reply.
    assert_names(&app.request("POST", "/zones").body(vec![b' '; 20 << 20]).send(), 413, "too_large", "--max-body");

    let mut asking = Wire::begin(&app, "POST /zones", &["Content-Length: 1001", "Expect: 100-continue"]);
    assert_names(&asking.reply(), 413, "too_large", "--max-body");

    let mut chunked = Wire::begin(&app, "POST /zones", &["Transfer-Encoding: chunked"]);
    chunked.send(format!("200\r\n{:512}\r\n", "").repeat(2)).unwrap();
    assert_names(&chunked.reply(), 413, "too_large", "--max-body");
}

#[test]
fn bodies_in_flight_share_a_cap_and_small_ones_still_get_through() {
    const MIB: usize = 1 << 20;
    let app = with_pond(&["--max-in-flight", &(32 * MIB).to_string()]);
    let post = |length| {
        let body = "{\"points\":[[1,1]]}".to_owned() + &" ".repeat(length);
        app.request("POST", "/zones/pond/contains").body(body).send()
    };
    let mut hog = Wire::begin(&app, "POST /zones", &[&format!("Content-Length: {}", 7 * MIB)]);
    hog.send(" ").unwrap();
    eventually("the first byte is counted", || app.metric(IN_FLIGHT) > Some(0.0));
    post(4 * MIB).expect(200);

    hog.send(vec![b' '; MIB / 2]).unwrap();
    eventually("the whole body is counted", || app.metric(IN_FLIGHT) == Some(24.5 * MIB as f64));
    assert_names(&post(4 * MIB), 503, "overloaded", "--max-in-flight");
    post(100_000).expect(200);

    drop(hog);
    eventually("the memory is free", || app.metric(IN_FLIGHT) == Some(0.0));
    post(4 * MIB).expect(200);
}

#[test]
fn a_reply_holds_its_memory_only_until_a_stalled_reader_is_cut_off() {
    let app = with_pond(&["--reply-timeout", "0.5"]);
    let mut wire = Wire::begin(&app, "GET /zones/pond/sample?n=1000000", &[]);
    assert_eq!(wire.reply().status, 200);
    eventually("the reader is cut off", || app.metric(CONNECTIONS) == Some(1.0) && app.metric(IN_FLIGHT) == Some(0.0));
}

#[test]
fn a_finished_reply_counts_until_it_is_read() {
    let app = TestApp::with_flags(&["--max-properties", "100000000"]);
    let zone = json!({"rect": {"min": [0, 0], "max": [9, 9]}, "properties": {"text": "x".repeat(8 << 20)}});
    app.put("/zones/pond", &zone).expect(201);
    let mut wire = Wire::begin(&app, "GET /zones/pond", &[]);
    let twice_the_text = Some((16 << 20) as f64);
    eventually("the reply is counted", || {
        app.metric(IN_FLIGHT) > twice_the_text && app.metric("zonekeeper_jobs") == Some(0.0)
    });
    wire.reply().expect(200);
    eventually("the memory is free", || app.metric(IN_FLIGHT) == Some(0.0));
}

#[test]
fn a_heavy_job_past_its_time_is_a_503_while_small_queries_go_on() {
    let app = TestApp::with_flags(&["--compute-timeout", "0.001"]);
    let ring: Vec<_> = (0..200_000).map(|index| [index, index % 2 + 1]).chain([[0, -1]]).collect();
    assert_names(&app.put("/zones/saw", &json!({"polygon": ring})), 503, "overloaded", "--compute-timeout");
    app.get("/zones/saw").expect_error(404, "zone_not_found");
}

#[test]
fn a_connection_past_the_cap_gets_a_503() {
    let app = TestApp::with_flags(&["--max-connections", "2", "--header-timeout", "1000"]);
    let mut held = [(); 2].map(|()| Wire::begin(&app, "GET /health", &[]));
    for wire in &mut held {
        wire.reply().expect(200);
    }
    assert_names(&app.get("/health"), 503, "overloaded", "--max-connections");
    drop(held);
    eventually("there is room again", || app.get("/health").status == 200);
}

#[test]
fn unused_connections_make_way_at_the_cap() {
    let app = TestApp::with_flags(&["--max-connections", "2", "--header-timeout", "0.1"]);
    let _hoard = [Wire::open(&app), Wire::open(&app)];
    eventually("there is room again", || app.get("/health").status == 200);
}

#[cfg(unix)]
#[test]
fn running_out_of_file_descriptors_does_not_end_the_accept_loop() {
    let app = TestApp::spawn(TestApp::wrapped(&["sh", "-c", "ulimit -n 40; exec \"$@\"", "sh"], &[]));
    app.allow_warning("cannot accept connections");
    let mut first = Wire::begin(&app, "GET /health", &[]);
    first.reply().expect(200);
    let hoard: Vec<_> = (0..60).map(|_| Wire::open(&app)).collect();
    eventually("descriptors run out", || app.log().contains("cannot accept connections"));
    first.head("GET /health", &[]);
    first.reply().expect(200);
    drop(hoard);
    app.get("/health").expect(200);
}

#[test]
fn what_is_not_http_gets_a_problem_too() {
    let app = TestApp::start();
    assert_names(&Wire::begin(&app, "GET /zones/my pond", &[]).reply(), 400, "invalid_request", "percent-encode");
    let mut tls = Wire::open(&app);
    tls.send([0x16, 0x03, 0x01, 0x02, 0x00, 0x01]).unwrap();
    assert_names(&tls.reply(), 400, "invalid_request", "without TLS");
    let long = format!("GET /locate?{}", "tag=a&".repeat(20_000));
    assert_names(&Wire::begin(&app, &long, &[]).reply(), 413, "too_large", "URL and headers");

    // The reply before the refusal arrives whole, whether it is short, streamed or empty.
    app.put("/zones/lake", &json!({"rect": {"min": [0, 0], "max": [9, 9]}})).expect(201);
    for (first, status) in [("GET /health", 200), ("GET /zones/lake/sample?n=100000", 200), ("DELETE /zones/lake", 204)]
    {
        let mut second = Wire::begin(&app, first, &[]);
        second.head("GET /health", &["No colon"]);
        let reply = second.reply();
        assert_eq!(reply.status, status);
        while reply.header("transfer-encoding").is_some() && second.chunk().is_some() {}
        second.reply().expect_error(400, "invalid_request");
    }

    let mut broken = Wire::begin(&app, "POST /zones", &["Transfer-Encoding: chunked"]);
    broken.send("zz\r\n").unwrap();
    assert_names(&broken.reply(), 400, "invalid_request", "the body broke off");
}
