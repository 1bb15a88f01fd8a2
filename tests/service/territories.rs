//! Animals that keep to their territory: `within`, `reachable_from`, `max_length`, and doors that are just wide enough.

use std::iter::repeat_with;

use serde_json::{Value, json};

use crate::harness::{TestApp, app_with, number};
use crate::sample::oracle::{Random, Xy, distance, points_of, rectangle};
use crate::sample::uniformity::{WINDOW, assert_only_ours_passes, cell};

/// What every kind of query says of `zone` with these options. The first two draw random numbers.
fn answers(app: &TestApp, zone: &str, options: &Value, points: &[Xy]) -> Vec<Value> {
    let ask = |route: &str, mut body: Value| {
        body.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        let reply = app.post(&format!("/zones/{zone}/{route}"), &body);
        if reply.status == 200 { reply.json() } else { reply.json()["code"].clone() }
    };
    let moves = Vec::from_iter(points.windows(2).map(|ends| json!({"from": ends[0], "to": ends[1]})));
    let each = Vec::from_iter(points.iter().map(|point| json!({"point": point})));
    vec![
        ask("sample", json!({"n": 200, "seed": "rats"})),
        ask("wander", json!({"queries": each, "seed": "rats", "max_length": 5})),
        ask("contains", json!({"points": points})),
        ask("nearest", json!({"queries": each})),
        ask("raycast", json!({"queries": moves})),
        ask("path", json!({"queries": moves})),
    ]
}

/// Crossings are rounded, so the order of the steps shows in the last digits.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Number(_) => json!((number(value) * 1e6).round() as i64),
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), rounded(value))).collect(),
        other => other.clone(),
    }
}

#[test]
fn within_agrees_with_the_composed_zone_that_says_the_same() {
    let random = &mut Random::new(1);
    for round in 0..12 {
        let [den, map, cave, pool] = [9, 300, 7, 8].map(|vertices| {
            let center = random.point([[4.0, 4.0], [6.0, 6.0]]);
            if vertices == 8 { random.star(center, 0.3, 1.0, 8) } else { random.star(center, 4.0, 6.0, vertices) }
        });
        let app = app_with(json!([
            {"id": "den", "polygon": den}, {"id": "map", "polygon": map}, {"id": "cave", "polygon": cave},
            {"id": "pool", "polygon": pool},
            {"id": "same", "compose": [{"add": "den"}, {"intersect": "cave"}, {"intersect": "map"}]}]));
        let points = Vec::from_iter(repeat_with(|| random.point(WINDOW)).take(50));
        let mut options = json!({"margin": f64::from(round % 3) / 5.0, "exclude": vec!["pool"; round as usize % 2]});
        let (alone, composed) = (options.clone(), answers(&app, "same", &options, &points));
        options["within"] = json!(["map", "cave"]);
        let confined = answers(&app, "den", &options, &points);
        for (confined, composed) in confined.iter().zip(&composed).skip(2) {
            assert_eq!(rounded(confined), rounded(composed), "round {round}");
        }
        for (zone, options, other) in [("same", &alone, &confined), ("den", &options, &composed)] {
            assert_eq!(answers(&app, zone, options, &points_of(&other[0]))[2]["inside"], json!(vec![true; 200]));
        }
    }
}

/// The rows of a map of `size` by `size` tiles, with scattered walls. Larger ones begin as smaller ones do.
fn cave(size: u64) -> Vec<String> {
    let tile = |x, y| if Random::new(x * 1000 + y).between(0.0, 1.0) < 0.25 { '.' } else { '#' };
    (0..size).map(|y| (0..size).map(|x| tile(x, y)).collect()).collect()
}

#[test]
fn a_territory_on_a_large_map_is_as_on_a_small_one_and_takes_no_more_memory() {
    let den = json!({"id": "den", "circle": {"center": [5.2, 5.1], "radius": 3.7, "segments": 12}});
    let points = Vec::from_iter(uniform(1, |_| true).take(100));
    let on_map = |size| {
        let app = app_with(json!([den, {"id": "map", "tiles": {"rows": cave(size)}}]));
        let found = answers(&app, "den", &json!({"within": "map"}), &points);
        answers(&app, "den", &json!({"within": "map", "margin": 0.25}), &points);
        (found, app.metric("zonekeeper_area_cache_bytes").unwrap())
    };
    let [(small, few), (large, many)] = [10, 200].map(on_map);
    assert_eq!(large, small);
    assert!(many < 1.5 * few, "{many} bytes against {few}");
}

#[test]
fn within_follows_its_zone_and_names_one_that_is_missing() {
    let app = app_with(json!([{"id": "den", "polygon": rectangle(0.0, 0.0, 9.0, 9.0)}]));
    app.get("/zones/den/sample?within=map").expect_error(404, "zone_not_found");
    for (left, inside) in [(0.0, true), (5.0, false), (50.0, false)] {
        app.put("/zones/map", &json!({"polygon": rectangle(left, 0.0, 99.0, 9.0)}));
        assert_eq!(app.get("/zones/den/contains?x=1&y=1&within=map").expect(200)["inside"], inside);
    }
    assert_eq!(app.get("/zones/den/sample?within=map").expect(200)["complete"], false);
    app.get("/zones/den/wander?x=1&y=1&within=map").expect_error(422, "no_room");
}

/// A room of 10 by 10. A wall from (5, 0) to (5.5, 7) parts it, but for a gap at the top.
fn parted() -> Value {
    json!({"id": "room", "polygon": [[0, 0], [5, 0], [5, 7], [5.5, 7], [5.5, 0], [10, 0], [10, 10], [0, 10]]})
}

const START: Xy = [4.0, 4.0];

/// How far it is on foot from `START` to a point of that room.
fn on_foot(point @ [x, y]: Xy) -> f64 {
    let (near, far) = ([5.0, 7.0], [5.5, 7.0]);
    match () {
        () if x <= 5.0 || y - 7.0 >= 3.0 * (x - 5.0) => distance(START, point),
        () if y >= 7.0 => distance(START, near) + distance(near, point),
        () if x >= 5.5 => distance(START, near) + 0.5 + distance(far, point),
        () => f64::INFINITY,
    }
}

fn uniform(seed: u64, accept: impl Fn(Xy) -> bool) -> impl Iterator<Item = Xy> {
    let mut random = Random::new(seed);
    repeat_with(move || random.point(WINDOW)).filter(move |&point| accept(point))
}

#[test]
fn a_leashed_walk_ends_uniformly_over_what_is_near_on_foot() {
    let flat = parted();
    let vertices = [[0., 0.], [5., 0.], [5., 7.], [5.5, 7.], [5.5, 0.], [10., 0.], [10., 10.], [0., 10.]];
    let triangles = [0, 1, 2, 0, 2, 7, 2, 3, 7, 3, 6, 7, 3, 5, 6, 3, 4, 5];
    let mesh =
        json!({"id": "room", "mesh": {"vertices": vertices.map(|[x, y]| [x, y, x / 9.0]), "triangles": triangles}});
    for room in [flat, mesh] {
        let body = json!({"max_length": 6, "seed": "rat", "queries": vec![json!({"point": START}); 20_000]});
        let reply = app_with(json!([room])).post("/zones/room/wander", &body).expect(200);
        let ends = Vec::from_iter(reply["results"].as_array().unwrap().iter().map(|walk| {
            let end = *points_of(walk).last().unwrap();
            assert!(number(&walk["length"]) <= 6.0 && (number(&walk["length"]) - on_foot(end)).abs() < 1e-9, "{walk}");
            end
        }));
        let by_the_crow = uniform(2, |point| on_foot(point).is_finite() && distance(START, point) <= 6.0);
        assert_only_ours_passes(&ends, uniform(1, |point| on_foot(point) <= 6.0), by_the_crow, cell);
    }
}

#[test]
fn a_path_that_is_too_long_counts_as_none() {
    let app = app_with(json!([parted()]));
    let path = |more: &str| app.get(&format!("/zones/room/path?from_x=4&from_y=4&to_x=6&to_y=4&{more}"));
    let whole = path("").expect(200);
    let length = number(&whole["length"]);
    assert_eq!(path(&format!("max_length={length}")).expect(200), whole);
    let none = path(&format!("max_length={}", length.next_down())).expect(200);
    assert_eq!(none, json!({"found": false, "points": [], "length": 0.0}));
    for precision in ["f32", "f64"] {
        let partial = path(&format!("max_length=5&partial=true&precision={precision}")).expect(200);
        assert!(partial["found"] == false && (4.999..=5.0).contains(&number(&partial["length"])), "{partial}");
    }
    for bad in ["-1", "NaN", "far"] {
        assert_eq!(path(&format!("max_length={bad}")).expect_error(400, "invalid_request")["field"], "max_length");
    }
}

#[test]
fn samples_are_uniform_over_what_a_mover_of_that_size_can_walk_to() {
    // The gap over the wall is 3 wide.
    let app = app_with(json!([parted(), {"id": "den", "polygon": rectangle(2.0, 0.0, 10.0, 6.0)}]));
    let sample = |zone: &str, mut body: Value| {
        body["n"] = json!(20_000);
        points_of(&app.post(&format!("/zones/{zone}/sample"), &body).expect(200))
    };
    let large = sample("room", json!({"margin": 1.6, "reachable_from": [START], "near": [5, 3], "radius": 3}));
    let fits = |point @ [x, y]: Xy| distance(point, [5.0, 3.0]) <= 3.0 && y >= 1.6 && !(3.4..7.1).contains(&x);
    let by_the_crow = uniform(2, fits);
    assert_only_ours_passes(&large, uniform(1, |point| fits(point) && point[0] < 5.0), by_the_crow, cell);

    // The territory is in two parts, and the way between them, like the start, is outside it.
    let east = |margin: f64| {
        let points = sample("den", json!({"within": "room", "margin": margin, "reachable_from": [[1, 1]]}));
        points.iter().filter(|[x, _]| *x > 5.0).count()
    };
    assert!(east(0.5) > 10_000);
    let west = json!({"within": "room", "margin": 1.4, "reachable_from": [[1.5, 1.5]], "exclude": "door"});
    app.put("/zones/door", &json!({"polygon": rectangle(5.0, 6.0, 5.5, 11.0)})).expect(201);
    assert!(sample("den", west).iter().all(|[x, _]| *x < 5.0));

    let lost = app.post("/zones/room/sample", &json!({"reachable_from": [START, [50, 50]]}));
    assert_eq!(lost.expect_error(422, "outside_zone")["field"], "reachable_from[1]");
}

#[test]
fn a_gap_of_exactly_twice_the_margin_is_open() {
    let rows = ["#####", "#####", "..#..", "#####", "#####"];
    let walls = ["     ", "     ", "## ##", "     ", "     "];
    for (size, rotation) in [(1.0, 0), (32.0, 0), (0.16, 0), (32.0, 30)] {
        let transform = json!({"scale": size, "rotation": rotation});
        let (sin, cos) = f64::from(rotation).to_radians().sin_cos();
        let at = |x: f64, y: f64| [size * (x * cos - y * sin), size * (x * sin + y * cos)];
        let app = app_with(json!([
            {"id": "map", "tiles": {"rows": rows}, "transform": transform},
            {"id": "walls", "tiles": {"rows": walls}, "transform": transform},
            {"id": "floor", "polygon": rectangle(0.0, 0.0, 5.0, 5.0), "transform": transform}]));
        let walls = json!([{"zone": "walls"}]);
        for (zone, exclude, avoid) in [("map", "", json!([])), ("floor", "walls", json!([])), ("floor", "", walls)] {
            for (margin, precision, found) in [(0.5, "f64", true), (0.5, "f32", true), (0.500_01, "f64", false)] {
                let url =
                    format!("/zones/{zone}/path?exclude={exclude}&margin={}&precision={precision}", margin * size);
                let reply =
                    app.post(&url, &json!({"avoid": avoid, "queries": [{"from": at(1.0, 1.0), "to": at(4.0, 4.0)}]}));
                assert_eq!(reply.expect(200)["results"][0]["found"], found, "{url}, {transform}");
            }
        }
    }
}

#[test]
fn a_partial_path_in_floats_goes_its_whole_length_through_a_tight_gap() {
    let ring = json!([
        [0, 0],
        [32, 24],
        [5, 60],
        [21, 72],
        [48, 36],
        [80, 60],
        [20, 140],
        [-12, 116],
        [15, 80],
        [-1, 68],
        [-28, 104],
        [-60, 80]
    ]);
    let body = json!({"margin": 5, "precision": "f32", "max_length": 40, "partial": true,
        "queries": [{"from": [1.4733876, 63.60504], "to": [66, 62]}]});
    let reply = app_with(json!([{"id": "halls", "polygon": ring}])).post("/zones/halls/path", &body).expect(200);
    assert!((39.99..=40.0).contains(&number(&reply["results"][0]["length"])), "{reply}");
}
