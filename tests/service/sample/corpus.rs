//! Constraints on other projects' hard polygons, which are not kept in this repository.

use serde_json::json;

use super::oracle::{Xy, closest_pair, depth, distance, points_of};
use crate::corpus::polygons;
use crate::harness::TestApp;

#[test]
#[ignore = "needs the corpus"]
fn margins_and_spacing_hold_on_every_polygon_and_leave_no_room_unused() {
    let app = TestApp::start();
    let mut filled = 0;
    for (id, geometry) in polygons() {
        let stored = app.put(&format!("/zones/{id}"), &json!({"geometry": geometry}));
        let Some(area) = stored.json()["area"].as_f64() else { continue };
        let mesh = app.get(&format!("/zones/{id}/mesh")).expect(200);
        let rings: Vec<Vec<Xy>> = mesh["rings"].as_array().unwrap().iter().map(points_of).collect();
        let sample = |query: String| points_of(&app.get(&format!("/zones/{id}/sample?seed=a&{query}")).expect(200));
        let (probes, spacing) = (sample("n=300".into()), area.sqrt() / 8.0);
        for margin in [spacing / 100.0, spacing / 4.0, 2.0 * spacing] {
            let points = sample(format!("n=2000&margin={margin}&min_distance={spacing}"));
            assert!(points.len() < 2000 && closest_pair(&points) >= spacing, "{id}");
            assert_eq!(points.iter().find(|&&point| depth(&rings, point) < margin), None, "{id}");
            let is_free = |&&probe: &&Xy| {
                points.iter().all(|&point| distance(point, probe) > spacing) && depth(&rings, probe) > margin
            };
            assert_eq!(probes.iter().find(is_free), None, "{id}, with a margin of {margin}");
            filled += usize::from(!points.is_empty());
        }
    }
    assert!(filled > 100, "{filled}");
}
