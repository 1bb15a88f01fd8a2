//! Areas with so many small obstacles that those are set aside, and their work is reused after a change.

use serde_json::{Value, json};

use super::{points, xy};
use crate::harness::{TestApp, number};

/// The same area, by exclusion and as a composed zone.
const AREAS: [(&str, &str); 2] = [("ground", "exclude_tag=solid&margin=0.5"), ("walkable", "margin=0.5")];

/// Well spread over the south of the ground, some alone, some overlapping, and some on its edge.
fn tree_at(index: u32) -> [f64; 2] {
    let index = f64::from(index);
    [(index * index * 0.618_033_9).fract() * 100.0, (index * 0.754_877_6).fract() * 70.0]
}

fn tree(index: u32) -> Value {
    json!({"id": format!("tree-{index}"), "circle": {"center": tree_at(index), "radius": 1}, "tags": ["solid"]})
}

fn block(id: &str, min: [f64; 2], max: [f64; 2]) -> Value {
    json!({"id": id, "rect": {"min": min, "max": max}, "tags": ["solid"]})
}

fn forest(trees: impl Iterator<Item = u32>, others: &[Value]) -> TestApp {
    let app = TestApp::start();
    let ground = json!({"id": "ground", "rect": {"min": [0, 0], "max": [100, 100]}});
    let walkable = json!({"id": "walkable", "compose": [{"add": "ground"}, {"subtract_tag": "solid"}]});
    let zones: Value = trees.map(tree).chain(others.iter().cloned()).chain([ground, walkable]).collect();
    app.post("/zones", &json!({"zones": zones})).expect(201);
    app
}

fn from_nearest_trunk([x, y]: [f64; 2]) -> f64 {
    (0..200).map(tree_at).map(|[tree_x, tree_y]| (x - tree_x).hypot(y - tree_y)).fold(f64::INFINITY, f64::min)
}

#[test]
fn after_each_change_every_answer_is_that_of_a_fresh_server() {
    let answers = |app: &TestApp| {
        let queries = [
            "mesh?",
            "path?from_x=50&from_y=90&to_x=1&to_y=1&partial=true&",
            "wander?x=50&y=90&seed=deer&",
            "raycast?from_x=50&from_y=90&to_x=30&to_y=0&",
            "sample?n=5&seed=deer&",
        ];
        AREAS.map(|(id, area)| queries.map(|query| app.get(&format!("/zones/{id}/{query}{area}")).text()))
    };
    let (app, mut others) = (forest(0..200, &[]), Vec::new());
    let mut before = answers(&app);
    for step in 0..4 {
        app.delete(&format!("/zones/tree-{step}")).expect(204);
        let x = f64::from(20 * step + 10);
        others.push(block(&format!("door-{step}"), [x, -1.0], [x + 1.0, f64::from(3 + 10 * step)]));
        app.post("/zones", &others[others.len() - 1]).expect(201);
        let after = answers(&app);
        assert!(after.as_flattened().iter().all(|reply| !reply.contains("\"detail\"")), "{:?}", &after[0][1..]);
        assert!(after != before && after == answers(&forest(step + 1..200, &others)), "step {step}");
        before = after;
    }
}

#[test]
fn movers_and_samples_keep_the_margin_from_every_tree() {
    let app = forest(0..200, &[]);
    for (id, area) in AREAS {
        let mesh = app.get(&format!("/zones/{id}/mesh?{area}")).expect(200);
        let vertices = Vec::from_iter(mesh["vertices"].as_array().unwrap().iter().map(xy));
        assert!((2048..200 * 44).contains(&vertices.len()), "{}", vertices.len());
        for vertex @ [x, y] in vertices {
            let from_wall =
                [from_nearest_trunk(vertex) - 1.0, x, y, 100.0 - x, 100.0 - y].into_iter().fold(9.0, f64::min);
            // A tree's sides are 0.0003 inside its circle.
            assert!((0.4996..=0.505).contains(&from_wall), "{vertex:?} is {from_wall} from a wall");
        }
        for more in ["", "&reachable_from=(50,90)"] {
            let samples = points(&app.get(&format!("/zones/{id}/sample?n=2000&{area}{more}")).expect(200));
            assert!(samples.into_iter().all(|point| from_nearest_trunk(point) >= 1.4996), "{id}{more}");
        }
    }
}

#[test]
fn a_start_in_a_tree_is_moved_out_of_an_exclusion_and_is_outside_a_composed_zone() {
    let app = forest(0..200, &[block("stump", [49.0, 84.0], [51.0, 86.0])]);
    let path = |(id, area): (&str, &str), x: f64| {
        app.get(&format!("/zones/{id}/path?{area}&from_x={x}&from_y=85&to_x=90&to_y=90&snap=0.1"))
    };
    assert!((number(&path(AREAS[0], 50.2).expect(200)["start_moved"]) - 1.3).abs() < 1e-9);
    path(AREAS[1], 50.2).expect_error(422, "outside_zone");
    assert!((number(&path(AREAS[1], 50.95).expect(200)["start_moved"]) - 0.55).abs() < 1e-9);
}

#[test]
fn a_start_in_overlapping_obstacles_goes_by_their_union_which_the_cache_counts() {
    let pair = |x: f64| [-3.0, -0.05].map(|dx| block(&format!("{}", x + dx), [x + dx, 84.0], [x + dx + 3.05, 86.0]));
    let app = forest(0..200, [pair(20.0), pair(50.0)].as_flattened());
    let path = |(id, area): (&str, &str), [x, y]: [f64; 2]| {
        app.get(&format!("/zones/{id}/path?{area}&from_x={x}&from_y={y}&to_x=90&to_y=90&snap=0.1"))
    };
    let [one, both] = [20.0, 50.0].map(|x| {
        assert!((number(&path(AREAS[0], [x, 85.2]).expect(200)["start_moved"]) - 1.3).abs() < 1e-9);
        // An area is weighed again when it is next asked for.
        path(AREAS[0], [x, 95.0]).expect(200);
        app.metric("zonekeeper_area_cache_bytes")
    });
    assert!(both > one);
    path(AREAS[1], [50.0, 85.2]).expect_error(422, "outside_zone");
    assert!((number(&path(AREAS[1], [50.0, 85.95]).expect(200)["start_moved"]) - 0.55).abs() < 1e-9);
}

#[test]
fn small_obstacles_hide_a_closet_and_leave_a_gap_of_just_twice_the_margin() {
    let walls = [
        block("south", [20.0, 80.0], [21.0, 80.1]),
        block("north", [20.0, 80.9], [21.0, 81.0]),
        block("west", [20.0, 80.0], [20.1, 81.0]),
        block("east", [20.9, 80.0], [21.0, 81.0]),
        block("left-post", [60.0, 80.0], [63.0, 81.0]),
        block("right-post", [64.0, 80.0], [67.0, 81.0]),
    ];
    let app = forest(0..200, &walls);
    for (id, area) in AREAS {
        let path = |ends: &str| app.get(&format!("/zones/{id}/path?{area}&{ends}"));
        path("from_x=20.5&from_y=80.5&to_x=90&to_y=90").expect_error(422, "no_room");
        assert!(number(&path("from_x=63.5&from_y=78&to_x=63.5&to_y=83").expect(200)["length"]) < 5.001);
    }
}

#[test]
fn what_a_later_step_adds_covers_a_small_obstacle() {
    let app = forest(0..200, &[block("pit", [49.0, 84.0], [51.0, 86.0])]);
    app.put("/zones/lid", &json!({"rect": {"min": [48, 83], "max": [52, 87]}})).expect(201);
    let steps = json!([{"add": "ground"}, {"subtract_tag": "solid"}, {"add": "lid"}]);
    app.put("/zones/covered", &json!({"compose": steps})).expect(201);
    let is_inside =
        |id: &str| app.get(&format!("/zones/{id}/contains?x=50&y=85&margin=0.5")).expect(200)["inside"] == true;
    assert_eq!(["walkable", "covered"].map(is_inside), [false, true]);
}
