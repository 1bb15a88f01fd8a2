//! Meshes that cannot be stored.

use super::*;

#[test]
fn a_bad_mesh_names_its_triangle_and_stores_nothing() {
    let app = TestApp::start();
    let vertices = json!([[0, 0, 0], [9, 0, 0], [9, 3, 9], [9, 5, 0]]);
    for (triangles, status, cause) in [
        (json!([0, 1, 2, 0, 1, 4]), 400, "triangle 1 names vertex 4"),
        (json!([0, 1, 2, 0]), 400, "triangle 1 is cut short"),
        (json!([0, 1, 2, 0, 1, -1]), 400, "mesh.triangles[5]"),
        (json!([0, 1, 3, 1, 1, 2]), 422, "no area: from triangle 0"),
    ] {
        let zone = json!({"plane": "xz", "mesh": {"vertices": vertices, "triangles": triangles}});
        let error = app.put("/zones/it", &zone).expect(status).to_string();
        assert!(error.contains(cause), "{cause} is not in {error}");
    }
    assert_eq!(app.get("/zones").expect(200)["zones"], json!([]));
}

#[test]
fn a_pile_of_floors_is_refused_whether_they_are_apart_or_in_one_place() {
    let app = TestApp::start();
    let apart = mesh_of(&Vec::from_iter((0..20_000).map(|floor| deck([0, floor, 0], [1, floor, 1]))));
    let error = app.put("/zones/it", &apart).expect(413).to_string();
    assert!(error.contains("too many floors lie over or under triangle"), "{error}");
    let triangles = [0, 1, 2].repeat(1_000_000);
    let together = json!({"vertices": deck([0, 0, 0], [1, 0, 1]), "triangles": triangles});
    app.put("/zones/it", &json!({"plane": "xz", "mesh": together})).expect_error(413, "too_large");
    assert_eq!(app.get("/zones").expect(200)["zones"], json!([]));
}
