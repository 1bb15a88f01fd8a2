//! `/sample`: the union of the zones with a tag.

use serde_json::{Value, json};

use super::app_with;
use super::oracle::{closest_pair, depth, distance, points_of, rectangle};
use crate::harness::TestApp;

fn lakes() -> TestApp {
    app_with(json!([
        {"id": "west", "tags": ["water"], "polygon": rectangle(0.0, 0.0, 5.0, 4.0), "height": {"min": 1}},
        {"id": "east", "tags": ["water"], "polygon": rectangle(5.0, 0.0, 12.0, 4.0)},
        {"id": "deep", "tags": ["water", "cold"], "polygon": rectangle(3.0, 0.0, 11.0, 4.0), "priority": 1},
        {"id": "boat", "tags": ["wood"], "polygon": rectangle(0.0, 0.0, 2.0, 2.0), "priority": 9},
        {"id": "moor", "tags": ["land"], "polygon": rectangle(20.0, 0.0, 25.0, 4.0)},
    ]))
}

fn zones_of(reply: &Value) -> Vec<&str> {
    let mut zones: Vec<_> =
        reply["points"].as_array().unwrap().iter().map(|point| point["zone"].as_str().unwrap()).collect();
    zones.sort_unstable();
    zones.dedup();
    zones
}

#[test]
fn each_point_names_the_first_matching_zone_that_locate_does_and_has_its_height() {
    let app = lakes();
    for precision in ["f64", "f32"] {
        let reply = app.get(&format!("/sample?tag=water&n=300&seed=a&precision={precision}")).expect(200);
        assert_eq!(zones_of(&reply), ["deep", "east", "west"]);
        let located = app.post("/locate?tag=water", &json!({"points": reply["points"]})).expect(200);
        for (point, result) in reply["points"].as_array().unwrap().iter().zip(located["results"].as_array().unwrap()) {
            assert_eq!(point["zone"], result["zones"][0]);
            assert_eq!(point["z"].as_f64(), (point["zone"] == "west").then_some(1.0));
        }
    }
}

#[test]
fn tags_choose_zones_and_excluded_tags_take_them_away() {
    let app = lakes();
    for (query, zones) in [
        ("tag=cold&tag=land", &["deep", "moor"][..]),
        ("", &["boat", "deep", "east", "moor", "west"]),
        ("tag=water&exclude_tag=cold", &["east", "west"]),
        ("tag=water&exclude=west&exclude=deep", &["east"]),
        ("tag=lava", &[]),
        ("world=empty", &[]),
    ] {
        let reply = app.get(&format!("/sample?n=300&seed=a&{query}")).expect(200);
        assert_eq!((zones_of(&reply), &reply["complete"]), (zones.to_vec(), &json!(!zones.is_empty())), "{query}");
    }
}

#[test]
fn constraints_apply_to_the_union_whose_inner_boundaries_are_no_walls() {
    let request = json!({"n": 1000, "seed": "a", "margin": 1.5, "min_distance": 0.2, "near": [3, 2], "radius": 7,
        "avoid": [{"point": [8, 2], "radius": 1}]});
    let points = points_of(&lakes().post("/sample?tag=water", &request).expect(200));
    let shore = [rectangle(0.0, 0.0, 12.0, 4.0)];
    for &point in &points {
        assert!(
            depth(&shore, point) >= 1.5 && distance(point, [3.0, 2.0]) <= 7.0 && distance(point, [8.0, 2.0]) >= 1.0
        );
    }
    assert!(closest_pair(&points) >= 0.2);
    assert!(points.iter().any(|&point| distance(point, [5.0, 2.0]) <= 0.2));
}

#[test]
fn the_order_in_which_zones_were_written_does_not_change_the_points() {
    let mut zones: Vec<_> = (0..300)
        .map(|index| (index, [f64::from(index % 20), f64::from(index / 20)]))
        .map(|(index, center)| json!({"id": format!("z{index}"), "tags": ["tree"], "circle": {"center": center, "radius": 0.6, "segments": 7}}))
        .collect();
    zones.push(json!({"id": "wood", "polygon": rectangle(2.0, 2.0, 9.0, 9.0)}));
    let forward = app_with(json!(zones));
    zones.reverse();
    let backward = app_with(json!(zones));
    for path in ["/sample?tag=tree&n=20&seed=a", "/zones/wood/sample?exclude_tag=tree&n=20&seed=a"] {
        assert_eq!(forward.get(path).expect(200), backward.get(path).expect(200));
    }
    let clearings = forward.get("/zones/wood/sample?exclude_tag=tree&n=50").expect(200);
    let located = forward.post("/locate", &json!({"points": clearings["points"]})).expect(200);
    assert_eq!(located["results"], json!(vec![json!({"zones": ["wood"]}); 50]));
}
