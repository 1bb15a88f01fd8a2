//! With its default caps on memory, the server stays under 1 GiB whatever 64 clients send at once.
//!
//! The kernel's record of the peak resident size stands in for a cgroup, which needs root.

use std::thread;

use serde_json::json;

use crate::harness::{TestApp, Wire, eventually};

const CLIENTS: usize = 64;
const CAP: u64 = 1 << 30;
const BODY_LIMIT: usize = 64 << 20;

fn peak_memory(app: &TestApp) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", app.pid())).expect("Linux's /proc");
    let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() << 10
}

/// `start`, then `item` for as long as the limit allows, or up to `count` times and padded, then `end`.
fn near_limit(start: &str, item: impl Fn(usize) -> String, count: usize, end: &str) -> Vec<u8> {
    let mut body = start.as_bytes().to_vec();
    for index in 0..count {
        if body.len() > BODY_LIMIT - 1024 {
            break;
        }
        body.extend(item(index).bytes().chain(*b","));
    }
    body.pop();
    body.extend(end.bytes());
    body.resize(BODY_LIMIT, b' ');
    body
}

/// Every client sends the same request at once, and each must get `answer` or a 503.
fn survives(line: &str, body: &[u8], answer: &[u16]) {
    survives_with(&[], line, body, answer);
}

fn survives_with(flags: &[&str], line: &str, body: &[u8], answer: &[u16]) {
    let app = TestApp::with_flags(flags);
    app.put("/zones/pond", &json!({"circle": {"center": [0, 0], "radius": 100}})).expect(201);
    let call = || {
        let mut wire = Wire::begin(&app, line, &[&format!("Content-Length: {}", body.len())]);
        wire.send(body).unwrap();
        let reply = wire.reply();
        while reply.header("transfer-encoding").is_some() && wire.chunk().is_some() {}
        assert!(reply.status == 503 || answer.contains(&reply.status), "{}: {:.300}", reply.status, reply.text());
        reply.status
    };
    let statuses =
        thread::scope(|scope| [(); CLIENTS].map(|()| scope.spawn(call)).map(|client| client.join().unwrap()));
    let answered = statuses.iter().filter(|&&status| status != 503).count();
    let peak = peak_memory(&app);
    println!("{line}: {answered} answered, and a peak of {} MiB", peak >> 20);
    assert!(answered > 0, "nobody was served");
    assert!(peak < CAP, "the peak was {} MiB", peak >> 20);
    eventually("the memory is given back", || app.metric("zonekeeper_in_flight_bytes") == Some(0.0));
    assert_eq!(app.get("/zones/pond/contains?x=0&y=0").expect(200)["inside"], true);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn the_largest_samples() {
    survives("GET /zones/pond/sample?n=1000000", b"", &[200]);
    survives("GET /sample?n=1000000", b"", &[200]);
    survives("GET /zones/pond/sample?n=100000&min_distance=0.3", b"", &[200]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn the_largest_batches() {
    let points = |count| near_limit("{\"points\":[", |_| "[1,2]".into(), count, "]}");
    survives("POST /zones/pond/contains", &points(1_000_000), &[200]);
    survives("POST /zones/pond/contains", &points(usize::MAX), &[413]);
    survives("POST /zones/pond/contains?format=binary&dims=3", &vec![0; 24_000_000], &[200]);
    survives("POST /locate", points(1_000_000).trim_ascii_end(), &[200]);
    survives("POST /nearby", points(1_000_000).trim_ascii_end(), &[200]);
    let shapes = |shape: &'static str| near_limit("{\"shapes\":[", |_| shape.into(), 1_000_000, "]}");
    survives("POST /overlap", shapes(r#"{"circle":{"center":[1,2],"radius":3}}"#).trim_ascii_end(), &[200]);
    survives("POST /overlap", shapes(r#"{"polygon":[[0,0],[1,0],[0,1]]}"#).trim_ascii_end(), &[413]);
    let moves = near_limit("{\"moves\":[", |_| "{\"to\":[1,2]}".into(), 1_000_000, "]}");
    survives("POST /transitions", moves.trim_ascii_end(), &[200]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn the_largest_zones() {
    let vertex = |index: usize| {
        let (sin, cos) = (index as f64 * std::f64::consts::TAU / 1e6).sin_cos();
        format!("[{},{}]", (cos * 1e9).round(), (sin * 1e9).round())
    };
    let zone = near_limit("{\"polygon\":[", vertex, 1_000_000, "]}");
    survives_with(&["--compute-timeout", "120"], "PUT /zones/huge", zone.trim_ascii_end(), &[200, 201]);

    // Each edge of this star crosses half of the others. Its body is tiny, so only the cap on jobs turns clients away;
    // a lower one spares the wait for 64 turns.
    let flags = ["--max-jobs", "5", "--compute-timeout", "120"];
    let star = |index: usize| vertex(index * 499 % 1999 * 500);
    survives_with(
        &flags,
        "PUT /zones/star",
        near_limit("{\"polygon\":[", star, 1999, "]}").trim_ascii_end(),
        &[200, 201],
    );
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn bodies_that_swell_when_parsed() {
    let all = usize::MAX;
    survives("POST /zones", &near_limit("{\"polygon\":[", |_| "[0,0]".into(), all, "]}"), &[413]);
    survives("POST /zones", &near_limit("{\"paths\":[", |_| "[]".into(), all, "]}"), &[400, 413, 422]);
    survives("POST /zones", &near_limit("{\"zones\":[", |_| "{}".into(), all, "]}"), &[400, 413]);
    survives("PATCH /zones/pond", &near_limit("{\"properties\":{\"a\":[", |_| "0".into(), all, "]}}"), &[413]);
    let remembered = near_limit("{\"moves\":[{\"to\":[1,2],\"zones\":[", |_| "\"a\"".into(), all, "]}]}");
    survives("POST /transitions", &remembered, &[200, 413]);
    let collection = "{\"type\":\"FeatureCollection\",\"features\":[";
    survives("POST /import", &near_limit(collection, |_| "{}".into(), all, "]}"), &[413, 422]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn tile_layers_that_inflate() {
    use crate::import::tiles::{map_with, packed};

    let map = |size, compression: &str, bytes: &[u8]| {
        let data =
            format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, packed(compression, bytes));
        map_with("", size, &data).into_bytes()
    };
    let flags = ["--max-jobs", "5", "--compute-timeout", "120"];
    let zeros = vec![0; 128 << 20];
    for compression in ["zlib", "zstd"] {
        survives_with(&flags, "POST /import", &map([100, 100], compression, &zeros), &[422]);
    }
    // With an odd width, every other cell makes a checkerboard, which has the longest outline that there is.
    let board: Vec<u8> = (0..2047 * 2048_u32).flat_map(|at| (at % 2).to_le_bytes()).collect();
    survives_with(&flags, "POST /import", &map([2047, 2048], "zlib", &board), &[413]);
}
