//! With its default caps on memory, the server stays under 1 GiB whatever 64 clients send at once.
//!
//! The kernel's record of the peak resident size stands in for a cgroup, which needs root.

use std::thread;

use serde_json::{Value, json};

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
    assert!(survives_on(&app, line, body, answer) > 0, "nobody was served at the first try");
}

/// Gives how many clients were served at their first try. Answers that grow side by side can fill the cap together and
/// all get a 503, and then a second try must be served.
///
/// `app` must have a zone `pond` around the origin. Whatever else it holds is small beside the cap.
fn survives_on(app: &TestApp, line: &str, body: &[u8], answer: &[u16]) -> usize {
    let call = || {
        let mut wire = Wire::begin(app, line, &[&format!("Content-Length: {}", body.len())]);
        wire.send(body).unwrap();
        let reply = wire.reply();
        while reply.header("transfer-encoding").is_some() && wire.chunk().is_some() {}
        assert!(reply.status == 503 || answer.contains(&reply.status), "{}: {:.300}", reply.status, reply.text());
        reply.status
    };
    let statuses =
        thread::scope(|scope| [(); CLIENTS].map(|()| scope.spawn(call)).map(|client| client.join().unwrap()));
    let answered = statuses.iter().filter(|&&status| status != 503).count();
    let given_back =
        || eventually("the memory is given back", || app.metric("zonekeeper_in_flight_bytes") == Some(0.0));
    if answered == 0 {
        given_back();
        assert_ne!(call(), 503, "nobody was served, even alone");
    }
    let peak = peak_memory(app);
    println!("{line}: {answered} answered, and a peak of {} MiB", peak >> 20);
    assert!(peak < CAP, "the peak was {} MiB", peak >> 20);
    given_back();
    assert_eq!(app.get("/zones/pond/contains?x=0&y=0").expect(200)["inside"], true);
    answered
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
    let board: Vec<u8> = (0..1023 * 1024_u32).flat_map(|at| (at % 2).to_le_bytes()).collect();
    survives_with(&flags, "POST /import", &map([1023, 1024], "zlib", &board), &[413]);
}

/// A server with the pond, and `count` other zones. Few jobs may wait, so that clients are turned away and not queued.
fn with_zones(count: usize, zone: impl Fn(usize) -> Value) -> TestApp {
    with_jobs_and_zones("8", count, zone)
}

fn with_jobs_and_zones(jobs: &str, count: usize, zone: impl Fn(usize) -> Value) -> TestApp {
    let app = TestApp::with_flags(&["--max-jobs", jobs, "--compute-timeout", "600"]);
    app.put("/zones/pond", &json!({"circle": {"radius": 100}})).expect(201);
    for first in (0..count).step_by(100) {
        app.post("/zones", &json!({"zones": (first..count.min(first + 100)).map(&zone).collect::<Vec<_>>()}))
            .expect(201);
    }
    app
}

fn list(field: &str, count: usize, item: impl Fn(usize) -> Value) -> Vec<u8> {
    json!({field: (0..count).map(item).collect::<Vec<_>>()}).to_string().into()
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn small_questions_whose_answers_name_ten_million_zones() {
    for id_length in [8, 36] {
        let stacked =
            || with_zones(1999, |n| json!({"id": format!("{n:0id_length$}"), "rect": {"min": [0, 0], "max": [9, 9]}}));
        survives_on(&stacked(), "POST /locate", &list("points", 5000, |_| json!([1, 2])), &[200]);
        survives_on(
            &stacked(),
            "POST /transitions",
            &list("moves", 5000, |_| json!({"from": [1, 2], "to": [2, 2]})),
            &[200],
        );
        if id_length == 36 {
            let moves = crate::packed_tick::moves_body(vec![0; 5000 * 32], &[u32::MAX; 5000], "");
            survives_on(&stacked(), "POST /transitions?format=binary&n=5000", &moves, &[200]);
            let circles = list("shapes", 5000, |_| json!({"circle": {"center": [1, 2], "radius": 1}}));
            survives_on(&stacked(), "POST /overlap", &circles, &[200]);
            survives_on(&stacked(), "POST /nearby?limit=2000", &list("points", 5000, |_| json!([1, 2])), &[200, 413]);
        }
    }
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn small_writes_that_compile_to_gigabytes_and_are_then_refused() {
    let circle = |n: usize| json!({"id": format!("c{n}"), "circle": {"radius": 1, "segments": 4096}});
    let then = |last: Value| list("zones", 4001, move |n| if n < 4000 { circle(n) } else { last.clone() });
    let (no_area, taken) = (
        then(json!({"id": "line", "polygon": [[0, 0], [1, 1], [2, 2]]})),
        then(json!({"id": "pond", "source": "a", "circle": {"radius": 1}})),
    );
    // These take turns in --job-memory, and each is long, so a third would only add to the wait.
    let alone = || with_jobs_and_zones("2", 0, circle);
    survives_on(&alone(), "POST /zones", &no_area, &[422]);
    survives_on(&alone(), "POST /import", &taken, &[409]);
    survives_on(&alone(), "POST /import?dry_run=true", &then(circle(4000)), &[413]);

    let triangles =
        with_jobs_and_zones("2", 4000, |n| json!({"id": format!("c{n}"), "circle": {"radius": 1, "segments": 3}}));
    survives_on(&triangles, "PATCH /zones", &list("zones", 4000, circle), &[413]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn a_write_too_large_to_hold_while_it_is_checked_is_stored_all_the_same() {
    let app = with_zones(0, |_| Value::Null);
    let circles = list("zones", 800, |n| json!({"id": format!("c{n}"), "circle": {"radius": 1, "segments": 4096}}));
    let stored = app.request("POST", "/zones").body(circles).send().expect(201);
    assert_eq!(
        (&stored["zones"][799]["id"], &stored["zones"][799]["area"]),
        (&json!("c799"), &stored["zones"][0]["area"])
    );
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn reads_with_no_body_and_a_large_answer() {
    let padding = "x".repeat(60_000);
    let app = with_zones(
        1500,
        |n| json!({"id": format!("z{n}"), "rect": {"min": [0, 0], "max": [9, 9]}, "properties": {"padding": padding}}),
    );
    for line in ["GET /zones?limit=2000", "GET /export", "GET /changes", "GET /locate?x=1&y=1&details=true"] {
        survives_on(&app, line, b"", &[200]);
    }

    let app = with_zones(
        100,
        |n| json!({"id": format!("c{n}"), "tags": ["c"], "circle": {"center": [3 * n, 0], "radius": 1, "segments": 4096}}),
    );
    app.put("/zones/all", &json!({"compose": [{"add_tag": "c"}]})).expect(201);
    for line in
        ["GET /zones?rings=true", "GET /zones/all?rings=true", "GET /zones/all/mesh", "GET /export?format=geojson"]
    {
        survives_on(&app, line, b"", &[200]);
    }
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn short_queries_with_long_paths() {
    // Each path rounds half of a circle, by two thousand corners.
    let app = with_jobs_and_zones("2", 1, |_| json!({"id": "rock", "circle": {"radius": 50, "segments": 4096}}));
    let queries = |count| list("queries", count, |_| json!({"zone": "pond", "from": [-50.5, 0], "to": [50.5, 0]}));
    survives_on(&app, "POST /path?exclude=rock", &queries(20), &[200]);
    survives_on(&app, "POST /path?exclude=rock", &queries(5000), &[413]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn short_definitions_of_many_tiles() {
    let row = |n: usize| if n.is_multiple_of(2) { "#.".repeat(2000) } else { ".#".repeat(2000) };
    let checkerboard = json!({"tiles": {"size": 1, "rows": (0..4000).map(row).collect::<Vec<_>>()}}).to_string();
    survives_on(&with_zones(0, |_| Value::Null), "PUT /zones/board", checkerboard.as_bytes(), &[413]);
}

#[test]
#[ignore = "needs Linux and 2 GiB of memory"]
fn composed_zones_that_are_each_as_large_as_their_ground() {
    const ROOMS: usize = 100;
    let app = TestApp::with_flags(&["--area-cache", "33554432", "--compute-timeout", "600"]);
    let corner = |n: usize| {
        let (sin, cos) = (n as f64 * std::f64::consts::TAU / 5e4).sin_cos();
        json!([cos * 1e4, sin * 1e4])
    };
    app.put("/zones/ground", &json!({"polygon": (0..50_000).map(corner).collect::<Value>()})).expect(201);
    let door = |n: usize| json!({"id": format!("door{n}"), "rect": {"min": [2 * n, 0], "max": [2 * n + 1, 1]}});
    let room = |n| json!({"id": format!("room{n}"), "compose": [{"add": "ground"}, {"subtract": format!("door{n}")}]});
    let zones: Value = (0..ROOMS).map(door).chain((0..ROOMS).map(room)).collect();
    app.post("/zones", &json!({"zones": zones})).expect(201);
    let mut page = app.get("/zones").expect(200);
    while let Some(next) = page["next"].as_str() {
        page = app.get(&format!("/zones?after={next}")).expect(200);
    }
    assert_eq!(page["zones"].as_array().unwrap().last().unwrap()["vertex_count"], 50_004);
    // The rooms take 4 MiB each, so no reply can have held them all.
    assert!(peak_memory(&app) < 200 << 20, "the peak was {} MiB", peak_memory(&app) >> 20);
}
