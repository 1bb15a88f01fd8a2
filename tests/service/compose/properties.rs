//! Random steps over random zones, against an oracle that applies them to one point at a time.

use std::iter::repeat_with;

use serde_json::{Value, json};

use super::app_with;
use crate::harness::TestApp;
use crate::sample::oracle::{Random, Xy, depth, rectangle, unpack};
use crate::sample::uniformity::assert_only_ours_passes;

const WINDOW: [Xy; 2] = [[0.0, 0.0], [16.0, 16.0]];
const PARTS: usize = 8;
const TAGS: [&str; 3] = ["red", "green", "blue"];

fn below(random: &mut Random, count: usize) -> usize {
    random.between(0.0, count as f64) as usize
}

/// A star, or a rect on whole numbers, which often shares an edge with another.
fn random_part(random: &mut Random, index: usize) -> Value {
    let center = random.point([[4.0, 4.0], [12.0, 12.0]]);
    let [x, y] = center.map(f64::round);
    let ring = match below(random, 3) {
        0 => random.star(center, 1.0, 4.0, 9),
        half => rectangle(x - 2.0, y - half as f64, x + half as f64, y + 3.0),
    };
    json!({"id": format!("z{index}"), "polygon": ring, "tags": [TAGS[below(random, 3)]]})
}

/// Its steps name only zones with a lesser index, so there is no cycle.
fn random_composed(random: &mut Random, index: usize) -> Value {
    let steps = 2 + below(random, 4);
    let step = |place| {
        let operation =
            if place == 0 { "add" } else { ["add", "add", "subtract", "subtract", "intersect"][below(random, 5)] };
        match below(random, 3) {
            0 => json!({format!("{operation}_tag"): [TAGS[below(random, 3)]]}),
            count => json!({operation: Vec::from_iter((0..=count).map(|_| format!("z{}", below(random, index))))}),
        }
    };
    json!({"id": format!("z{index}"), "tags": ["red"], "compose": (0..steps).map(step).collect::<Value>()})
}

fn random_zone(random: &mut Random, index: usize) -> Value {
    if index < PARTS { random_part(random, index) } else { random_composed(random, index) }
}

enum Model {
    Ring([Vec<Xy>; 1]),
    /// Each is `a`, `s` or `i`, with the zones that it names.
    Steps(Vec<(char, Vec<usize>)>),
}

fn model_of(zones: &[Value]) -> Vec<Model> {
    let step = |step: &Value| {
        let (field, names) = step.as_object().unwrap().iter().next().unwrap();
        let is_named = |zone: &Value| match field.ends_with("_tag") {
            true => zone["compose"].is_null() && names.as_array().unwrap().contains(&zone["tags"][0]),
            false => names.as_array().unwrap().contains(&zone["id"]),
        };
        (field.chars().next().unwrap(), (0..zones.len()).filter(|&index| is_named(&zones[index])).collect())
    };
    let model = |zone: &Value| match zone["compose"].as_array() {
        Some(steps) => Model::Steps(steps.iter().map(step).collect()),
        None => Model::Ring([serde_json::from_value(zone["polygon"].clone()).unwrap()]),
    };
    zones.iter().map(model).collect()
}

/// Whether the last zone holds `point`.
fn holds(model: &[Model], point: Xy) -> bool {
    let mut held = Vec::with_capacity(model.len());
    for zone in model {
        held.push(match zone {
            Model::Ring(ring) => depth(ring, point) > 0.0,
            Model::Steps(steps) => steps.iter().fold(false, |so_far, (operation, parts)| {
                let in_any = parts.iter().any(|&part| held[part]);
                match operation {
                    'a' => so_far || in_any,
                    's' => so_far && !in_any,
                    _ => so_far && in_any,
                }
            }),
        });
    }
    held[model.len() - 1]
}

#[test]
fn contains_and_area_are_those_of_the_steps_taken_point_by_point() {
    let (app, mut total_area) = (TestApp::start(), 0.0);
    for round in 0..30 {
        let mut random = Random::new(round);
        let zones: Vec<_> = (0..PARTS + 3).map(|index| random_zone(&mut random, index)).collect();
        let created = app.post(&format!("/zones?world=w{round}"), &json!({"zones": zones})).expect(201);
        // One point in each cell of a grid, which measures an area far better than as many independent ones.
        let cell =
            |index: u32| [index % 48, index / 48].map(|count| (f64::from(count) + random.between(0.0, 1.0)) / 3.0);
        let (points, model): (Vec<Xy>, _) = ((0..48 * 48).map(cell).collect(), model_of(&zones));
        let expected: Vec<_> = points.iter().map(|&point| holds(&model, point)).collect();
        let found = app.post(&format!("/zones/z10/contains?world=w{round}"), &json!({"points": points})).expect(200);
        assert_eq!(found["inside"], json!(expected), "round {round}");

        let area = created["zones"][PARTS + 2]["area"].as_f64().unwrap();
        let counted = expected.iter().filter(|&&inside| inside).count() as f64 / 9.0;
        assert!((area - counted).abs() < 2.0, "round {round}: {area} and {counted}");
        total_area += area;
    }
    assert!(total_area > 30.0 * 20.0, "most rounds should leave something: {total_area}");
}

#[test]
fn samples_are_uniform_and_overlaps_count_once() {
    let mut random = Random::new(7);
    let mut zones: Vec<_> = (0..PARTS).map(|index| random_part(&mut random, index)).collect();
    let steps = json!([{"add": ["z0", "z1", "z2", "z3", "z4"]}, {"subtract": ["z5", "z6"]}, {"add": ["z7"]}]);
    zones.push(json!({"id": "all", "compose": steps}));
    let (model, app) = (model_of(&zones), app_with(json!(zones)));
    let ours = unpack(&app.get("/zones/all/sample?n=6000&seed=a&format=binary").body);
    let inside = |mut random: Random| repeat_with(move || random.point(WINDOW)).filter(|&point| holds(&model, point));
    // Drawing from each part in turn would crowd where parts overlap.
    let layers = |point| (0..5).filter(|&part| holds(&model[part..=part], point)).count().max(1);
    let crowded = inside(Random::new(2)).flat_map(|point| std::iter::repeat_n(point, layers(point)));
    assert_only_ours_passes(&ours, inside(Random::new(1)), crowded, |point| point.map(|axis| (axis / 2.0) as i64));
}

/// What the last zone, and areas that use it, answer.
fn answers(app: &TestApp) -> Vec<String> {
    let queries = [
        "/zones/z10/mesh",
        "/zones/z10/sample?n=20&seed=a&margin=0.2",
        "/zones/z9/wander?x=8&y=8&snap=20&seed=a&margin=0.1&exclude_tag=blue",
        "/zones/z8/path?from_x=4&from_y=4&to_x=12&to_y=12&snap=20&exclude=z10",
        "/sample?tag=red&tag=green&n=20&seed=a&exclude_tag=blue",
    ];
    queries.map(|query| app.get(query).text()).to_vec()
}

#[test]
fn after_any_writes_every_answer_is_that_of_a_fresh_server() {
    let mut random = Random::new(3);
    let zones: Vec<_> = (0..PARTS + 3).map(|index| random_zone(&mut random, index)).collect();
    let app = app_with(json!(zones));
    for write in 1..=60 {
        let index = below(&mut random, PARTS + 3);
        let path = format!("/zones/z{index}");
        // A write to a deleted zone, or one that names it, is refused, which is part of the history too.
        match below(&mut random, 6) {
            0 if index < PARTS => app.delete(&path),
            1 => app.patch(&path, &json!({"tags": [TAGS[below(&mut random, 3)]]})),
            2 => {
                app.patch(&path, &json!({"priority": below(&mut random, 3), "height": {"min": below(&mut random, 3)}}))
            }
            3 if index < PARTS => app.patch(&path, &json!({"transform": {"position": [below(&mut random, 3), 0]}})),
            _ => app.put(&path, &random_zone(&mut random, index)),
        };
        let found = answers(&app);
        if write % 6 == 0 {
            let fresh = TestApp::with_flags(&["--area-cache", "0"]);
            fresh.request("POST", "/import").body(app.get("/export").body).send().expect(200);
            assert_eq!(found, answers(&fresh), "after {write} writes");
        }
    }
}
