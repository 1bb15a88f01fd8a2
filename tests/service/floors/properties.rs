//! Random buildings, against the oracle of `building`.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::building::Building;
use super::*;

/// Calls `check` on each of many buildings, stored as the zone `it` with its faces in any order and winding.
fn for_each_building(check: impl Fn(&TestApp, &Building, &mut StdRng)) {
    let (app, mut stacked) = (TestApp::start(), 0);
    for seed in 0..40 {
        println!("seed {seed}");
        let mut random = StdRng::seed_from_u64(seed);
        let building = Building::new(&mut random, 30 + 4 * seed as usize);
        let mut faces = Vec::from_iter(building.squares.iter().map(|square| square.corners()));
        faces.shuffle(&mut random);
        for face in &mut faces {
            face.rotate_left(random.random_range(0..4));
            if random.random_bool(0.3) {
                face.reverse();
            }
        }
        let summary = app.put("/zones/it", &mesh_of(&faces)).expect(if seed == 0 { 201 } else { 200 });
        assert_near(&summary["area"], faces.len() as f64);
        stacked += building.stacked();
        check(&app, &building, &mut random);
    }
    assert!(stacked > 1500, "only {stacked} squares lie over or under another");
}

#[test]
fn a_path_is_the_shortest_and_ends_on_the_goals_floor() {
    for_each_building(|app, building, random| {
        for _ in 0..3 {
            let start = building.random_spot(random);
            let goals = Vec::from_iter((0..40).map(|_| building.random_spot(random)));
            let asked = Vec::from_iter(goals.iter().map(|&goal| [building.point(start), building.point(goal)]));
            let paths = trips(app, "/zones/it/path", &asked, json!({}));
            for ((path, trip), length) in paths.iter().zip(asked).zip(building.distances(random, start, &goals)) {
                assert!((number(&path["length"]) - length).abs() < 1e-3, "{trip:?} is {length} long, not {path}");
                assert!(distance(*points(path).last().unwrap(), trip[1]) < 1e-6, "{trip:?}: {path}");
            }
        }
    });
}

#[test]
fn a_step_follows_its_floor_to_the_first_wall() {
    for_each_building(|app, building, random| {
        let steps = Vec::from_iter((0..200).map(|_| [building.random_spot(random), building.random_spot(random)]));
        let asked = Vec::from_iter(steps.iter().map(|step| step.map(|spot| building.point(spot))));
        for (ray, [start, (_, to)]) in trips(app, "/zones/it/raycast", &asked, json!({})).iter().zip(steps) {
            match building.walk(start, to) {
                Ok(square) => assert!(distance(point(&ray["point"]), building.point((square, to))) < 1e-6, "{ray}"),
                Err(share) => assert_near(&ray["fraction"], share),
            }
        }
    });
}

#[test]
fn samples_and_the_ends_of_walks_are_uniform_over_all_floors() {
    for_each_building(|app, building, random| {
        let (squares, start) = (building.squares.len(), building.point(building.random_spot(random)));
        let samples = points(&app.get(&format!("/zones/it/sample?n={}&seed=a", 10 * squares)).expect(200));
        let body = json!({"seed": "b", "queries": vec![json!({"point": start}); 5 * squares]});
        let walks = app.post("/zones/it/wander", &body).expect(200);
        let ends = walks["results"].as_array().unwrap().iter().map(|walk| *points(walk).last().unwrap());
        for drawn in [samples, ends.collect()] {
            let (mut counts, expected) = (vec![0.0; squares], (drawn.len() / squares) as f64);
            for at in drawn {
                counts[building.spot(at).unwrap_or_else(|| panic!("{at:?} is not on the ground")).0] += 1.0;
            }
            let chi_squared: f64 = counts.iter().map(|count: &f64| (count - expected).powi(2) / expected).sum();
            assert!(chi_squared < squares as f64 + 5.0 * (2.0 * squares as f64).sqrt(), "{chi_squared}");
        }
    });
}

#[test]
fn a_margin_is_kept_from_the_walls_of_ones_own_floor_alone() {
    for_each_building(|app, building, random| {
        let margin = random.random_range(0.05..0.45);
        let spots = Vec::from_iter((0..200).map(|_| building.random_spot(random)));
        let body = json!({"points": Vec::from_iter(spots.iter().map(|&spot| building.point(spot))), "margin": margin});
        let reply = app.post("/zones/it/contains", &body).expect(200);
        for (inside, &spot) in reply["inside"].as_array().unwrap().iter().zip(&spots) {
            let radius = if inside == true { margin * 0.999 } else { margin * 1.03 };
            assert!(*inside == building.has_room(spot, radius), "{:?}, {margin}: {inside}", building.point(spot));
        }
        // No passage is narrower than a square, so the margin parts nothing.
        let ends = points(&app.get(&format!("/zones/it/sample?n=60&seed=a&margin={margin}")).expect(200));
        assert!(ends.iter().all(|&end| building.has_room(building.spot(end).unwrap(), margin * 0.999)));
        for path in trips(app, "/zones/it/path", ends.as_chunks().0, json!({"margin": margin})) {
            assert_eq!(path["found"], true, "{margin}: {path}");
        }
    });
}

#[test]
fn a_mesh_that_lies_flat_answers_as_its_outline_does() {
    let (app, random) = (TestApp::start(), &mut StdRng::seed_from_u64(1));
    for round in 0..20 {
        let ring = Vec::from_iter((0..14).map(|_| [0, 1].map(|_| random.random_range(-50.0..50.0))));
        let world = format!("world=w{round}");
        app.put(&format!("/zones/flat?{world}"), &json!({"plane": "xz", "polygon": ring})).expect(201);
        let mesh = app.get(&format!("/zones/flat/mesh?{world}")).expect(200);
        let raised = mesh["vertices"].as_array().unwrap().iter().map(|at| json!([at["x"], 2, at["z"]]));
        let mesh = json!({"mesh": {"vertices": Value::from_iter(raised), "triangles": mesh["triangles"]}});
        app.put(&format!("/zones/mesh?{world}"), &mesh).expect(201);

        let ends = points(&app.get(&format!("/zones/mesh/sample?n=100&seed=a&{world}")).expect(200));
        let anywhere = Vec::from_iter((0..500).map(|_| [0, 1].map(|_| random.random_range(-50.0..50.0))));
        let [flat, mesh] = ["flat", "mesh"].map(|id| {
            let inside = app.post(&format!("/zones/{id}/contains?{world}"), &json!({"points": anywhere})).expect(200);
            (inside, trips(&app, &format!("/zones/{id}/path?{world}"), ends.as_chunks().0, json!({})))
        });
        assert_eq!(flat.0, mesh.0);
        for (flat, mesh) in flat.1.iter().zip(&mesh.1) {
            assert!(flat["found"] == mesh["found"], "{flat} and {mesh}");
            assert_near(&mesh["length"], number(&flat["length"]));
        }
    }
}
