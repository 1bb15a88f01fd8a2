//! The packed form of `/locate` and `/transitions` says what their JSON does.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::harness::{Reply, TestApp};
use crate::locate::{create, rect};

const ABSENT: u32 = u32::MAX;
const LISTS: [&str; 4] = ["zones", "entered", "left", "crossed"];

fn doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn singles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as f32).to_le_bytes()).collect()
}

pub fn moves_body(points: Vec<u8>, integers: &[u32], json: &str) -> Vec<u8> {
    points.into_iter().chain(integers.iter().flat_map(|integer| integer.to_le_bytes())).chain(json.bytes()).collect()
}

fn send(app: &TestApp, route: &str, query: &str, body: Vec<u8>) -> Reply {
    app.request("POST", &format!("/{route}?format=binary&{query}")).body(body).send()
}

/// The JSON reply that a packed one stands for. It has `count` results, each with these `lists`.
fn unpacked(reply: &Reply, count: usize, lists: &[&str]) -> Value {
    reply.expect(200);
    assert_eq!(reply.header("content-type"), Some("application/octet-stream"));
    let mut integers = reply.body.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes) as usize);
    let lengths: Vec<usize> = integers.by_ref().take(count * lists.len()).collect();
    let json = &reply.body[4 * (lengths.len() + lengths.iter().sum::<usize>())..];
    let mut members: serde_json::Map<_, _> = serde_json::from_slice(json).unwrap();
    let ids = members.remove("ids").unwrap();
    let mut list =
        |length: usize| -> Value { integers.by_ref().take(length).map(|index| ids[index].clone()).collect() };
    let result = |lengths: &[usize]| -> Value {
        lists.iter().zip(lengths).map(|(&name, &length)| (name, list(length))).collect()
    };
    members.insert("results".into(), lengths.chunks(lists.len()).map(result).collect());
    members.into()
}

/// Overlapping plots in the xz plane, on a lattice, so that points often lie on their edges.
fn estate(rng: &mut Xoshiro256PlusPlus) -> TestApp {
    let app = TestApp::start();
    let plot = |n: usize| {
        let min = [(); 2].map(|()| f64::from(rng.random_range(0..40)));
        let max = min.map(|min| min + f64::from(rng.random_range(1..9)));
        let (tags, height) = (["wet", "dry"][n % 2], json!({"min": n % 3, "max": 2}));
        json!({"id": format!("plot-{n}"), "plane": "xz", "rect": rect(min, max), "tags": [tags], "height": height})
    };
    create(&app, (0..200).map(plot).collect::<Value>());
    app
}

type Encode = fn(&[f64]) -> Vec<u8>;

const LAYOUTS: [(&str, usize, Encode); 4] = [
    ("plane=xz", 2, doubles),
    ("dims=3", 3, doubles),
    ("precision=f32", 2, singles),
    ("precision=f32&dims=3", 3, singles),
];

fn random_points(rng: &mut Xoshiro256PlusPlus, count: usize, dims: usize) -> Vec<f64> {
    let axis = |at: usize| f64::from(rng.random_range(0..if dims == 3 && at % 3 == 1 { 6 } else { 100 })) / 2.0;
    (0..count * dims).map(axis).collect()
}

#[test]
fn packed_points_are_located_as_json_ones_are() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let app = estate(rng);
    for (layout, dims, encode) in LAYOUTS {
        for (options, count) in [("", 300), ("tag=wet&tag=wte&limit=2&details=true", 50), ("world=none", 3), ("", 0)] {
            let numbers = random_points(rng, count, dims);
            let points: Vec<_> = numbers.chunks(dims).collect();
            let expected = app.post(&format!("/locate?{options}"), &json!({"points": points})).expect(200);
            let reply = send(&app, "locate", &format!("{layout}&{options}"), encode(&numbers));
            assert_eq!(unpacked(&reply, count, &["zones"]), expected, "{layout}&{options}");
        }
    }
}

#[test]
fn packed_moves_are_tracked_as_json_ones_are() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let app = estate(rng);
    let ids = ["plot-0", "plot-1", "plot-2", "plot-1", "say \"gone\"\n", ""];
    for (layout, dims, encode) in LAYOUTS {
        for (options, count) in [("exit_margin=9", 200), ("tag=wet&tag=wte", 50), ("", 0)] {
            let numbers = random_points(rng, 2 * count, dims);
            let (mut moves, mut lengths, mut indices) = (Vec::new(), Vec::new(), Vec::new());
            for ends in numbers.chunks(2 * dims) {
                let length = [ABSENT, 0, 1, 5][rng.random_range(0..4)];
                let chosen = (length != ABSENT).then(|| Vec::from_iter((0..length).map(|_| rng.random_range(0..6))));
                let zones =
                    chosen.as_ref().map(|chosen| Vec::from_iter(chosen.iter().map(|&at: &u32| ids[at as usize])));
                moves.push(json!({"from": ends[..dims], "to": ends[dims..], "zones": zones}));
                lengths.push(length);
                indices.extend(chosen.unwrap_or_default());
            }
            let expected = app.post(&format!("/transitions?{options}"), &json!({"moves": moves})).expect(200);
            let body = moves_body(encode(&numbers), &[lengths, indices].concat(), &json!({"ids": ids}).to_string());
            let reply = send(&app, "transitions", &format!("n={count}&{layout}&{options}"), body);
            assert_eq!(unpacked(&reply, count, &LISTS), expected, "{layout}&{options}");
        }
    }
}

#[test]
fn a_bad_packed_body_is_a_400_that_names_its_fault() {
    let app = TestApp::start();
    create(&app, [json!({"id": "pond", "rect": rect([0.0, 0.0], [9.0, 9.0])})]);
    let step = |integers: &[u32], json: &str| moves_body(doubles(&[1.0, 1.0, 2.0, 2.0]), integers, json);
    let pond = r#"{"ids": ["pond"]}"#;
    let cases = [
        ("locate", "", vec![0; 24], "points", "24 bytes are no whole number of 16-byte points"),
        ("locate", "", doubles(&[1.0, 1.0, 1.0, f64::NAN]), "points[1]", "check precision, dims and byte order"),
        ("locate", "dims=4", vec![], "dims", "use 2"),
        ("locate", "plane=xz", doubles(&[1.0, 1.0]), "points[0].y", "the xy plane needs x and y"),
        ("locate", "plane=xy&dims=3", vec![], "plane", "leave it out"),
        ("transitions", "", step(&[0], ""), "n", "n is required"),
        ("transitions", "n=2", step(&[0], ""), "moves", "end within the moves' points"),
        ("transitions", "n=1", step(&[], ""), "moves", "end within the lengths"),
        ("transitions", "n=1", step(&[ABSENT - 1], pond), "moves", "end within the moves' zones"),
        ("transitions", "n=1", step(&[1, 1], pond), "moves[0].zones", "the index 1, but the body ends with 1 ids"),
        ("transitions", "n=1", step(&[1, 0, 0], pond), "ids", "check n"),
        ("transitions", "n=1", step(&[1, 0], r#"{"ids": [7]}"#), "ids[0]", "must be text"),
        ("transitions", "n=1", moves_body(doubles(&[1.0, 1.0, 1e16, 2.0]), &[0], ""), "moves[0].to", "byte order"),
    ];
    for (route, query, body, field, detail) in cases {
        let problem = send(&app, route, query, body).expect_error(400, "invalid_request");
        assert!(problem["field"] == field && problem["detail"].as_str().unwrap().contains(detail), "{problem}");
    }
    for path in ["/locate?dims=2", "/locate?plane=xy", "/transitions?precision=f32", "/transitions?n=1"] {
        let problem = app.post(path, &json!({})).expect_error(400, "invalid_request");
        assert!(problem["detail"].as_str().unwrap().ends_with("add format=binary"), "{problem}");
    }
}

#[test]
fn the_limits_of_json_hold() {
    let app = TestApp::with_flags(&["--max-reply-ids", "5", "--max-points", "9", "--max-work", "100000"]);
    create(&app, [json!({"id": "pond", "rect": rect([0.0, 0.0], [9.0, 9.0])})]);
    let long_ids = json!({"ids": ["a".repeat(1 << 20), "b"]}).to_string();
    let cases = [
        ("locate", "", doubles(&[1.0; 12]), "--max-reply-ids"),
        ("locate", "", doubles(&[-1.0; 20]), "--max-points"),
        ("transitions", "n=3", moves_body(doubles(&[1.0; 12]), &[0; 3], ""), "--max-reply-ids"),
        ("transitions", "n=4294967295", vec![], "--max-points"),
        // One long id costs its length each time that it is compared.
        ("transitions", "n=1", moves_body(doubles(&[1.0; 4]), &[8, 0, 0, 0, 0, 0, 0, 0, 1], &long_ids), "--max-work"),
    ];
    for (route, query, body, flag) in cases {
        let problem = send(&app, route, query, body).expect_error(413, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains(flag), "{problem}");
    }
}

#[test]
fn a_reply_too_large_to_write_whole_keeps_every_byte_of_its_numbers() {
    let app = TestApp::start();
    // The indices 254 and 255 have the bytes that stand for an id or a summary which is yet to be written.
    let ids = Vec::from_iter((0..256).map(|n| format!("{n:020}")));
    create(&app, ids.iter().map(|id| json!({"id": id, "rect": rect([0.0, 0.0], [9.0, 9.0])})).collect::<Value>());
    let reply = send(&app, "locate", "", doubles(&[1.0; 2 * 4200]));
    let indices: Vec<u8> = (0..256_u32).flat_map(u32::to_le_bytes).collect();
    let table = json!({"ids": ids}).to_string().into_bytes();
    assert!(reply.body == [256_u32.to_le_bytes().repeat(4200), indices.repeat(4200), table].concat());
}
