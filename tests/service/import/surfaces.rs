//! The ground of a level: found among concave shapes, held to the level's own bodies, or refused.

use serde_json::json;

use super::*;

type Corner = [f64; 3];

/// Two triangles, which face the side from which the corners run clockwise.
fn quad([a, b, c, d]: [Corner; 4]) -> Vec<Corner> {
    vec![a, b, c, a, c, d]
}

fn slope([left, right]: [f64; 2], [near, far]: [f64; 2], [low, high]: [f64; 2]) -> Vec<Corner> {
    quad([[left, low, near], [right, high, near], [right, high, far], [left, low, far]])
}

/// A box with no bottom, as models often are.
fn block(x: [f64; 2], z: [f64; 2], top: f64) -> Vec<Corner> {
    let rim = [[x[0], z[0]], [x[1], z[0]], [x[1], z[1]], [x[0], z[1]], [x[0], z[0]]];
    let side = |&[[x, z], [u, w]]: &[[f64; 2]; 2]| quad([[x, 0.0, z], [u, 0.0, w], [u, top, w], [x, top, z]]);
    rim.array_windows().flat_map(side).chain(slope(x, z, [top; 2])).collect()
}

/// A floor of 20 by 20. It has a tower, a kerb, a wall with no thickness, and a ramp up to a deck that has room beneath.
fn yard(version: u8, more: &str) -> String {
    let corners = [
        slope([0.0, 20.0], [0.0, 20.0], [0.0; 2]),
        block([2.0, 6.0], [14.0, 18.0], 5.0),
        block([8.0, 9.0], [14.0, 18.0], 0.2),
        quad([[12.0, 0.0, 10.0], [20.0, 0.0, 10.0], [20.0, 3.0, 10.0], [12.0, 3.0, 10.0]]),
        slope([4.0, 10.0], [2.0, 6.0], [0.0, 3.0]),
        slope([10.0, 14.0], [2.0, 6.0], [3.0; 2]),
    ];
    let data = Vec::from_iter(corners.concat().as_flattened().iter().map(f64::to_string)).join(", ");
    let (suffix, array, root) = if version == 3 { ("", "Pool", "Spatial") } else { ("3D", "Packed", "Node3D") };
    format!(
        "[gd_scene format={}]\n[sub_resource type=\"ConcavePolygonShape{suffix}\" id=1]\ndata = {array}Vector3Array({data})\n\
         [node name=\"Level\" type=\"{root}\"]\n[node name=\"Yard\" type=\"StaticBody{suffix}\" parent=\".\"]\n\
         [node name=\"Shape\" type=\"CollisionShape{suffix}\" parent=\"Yard\"]\nshape = SubResource(1)\n{more}",
        version - 1
    )
}

pub fn yard_in_godot_3() -> String {
    yard(
        3,
        "[node name=\"Crate\" type=\"CSGBox\" parent=\".\"]\ntransform = Transform(1, 0, 0, 0, 1, 0, 0, 0, 1, 16, 1, 16)\nuse_collision = true\n",
    )
}

fn path(app: &TestApp, from: Corner, to: Corner) -> Value {
    app.post("/zones/walkable/path", &json!({"queries": [{"from": from, "to": to}]})).expect(200)["results"][0].take()
}

#[test]
fn concave_shapes_are_floors_and_walls() {
    let app = TestApp::start();
    upload(&app, "walkable=true", yard_in_godot_3()).expect(200);
    // The ramp and the deck are added. The tower, the crate and the low space under the ramp are taken.
    let area = zone(&app, "walkable")["area"].as_f64().unwrap();
    assert!((area - (400.0 + 24.0 + 16.0 - 16.0 - 4.0 - 16.0)).abs() < 0.5, "{area}");
    let length = |from, to| path(&app, from, to)["length"].as_f64().unwrap();
    assert!((length([1.0, 0.0, 4.0], [13.0, 3.0, 4.0]) - 12.0).abs() < 1e-6, "up the ramp");
    assert!(length([13.0, 0.0, 4.0], [13.0, 3.0, 4.0]) > 18.0, "from under the deck");
    assert!((length([7.0, 0.0, 16.0], [10.0, 0.0, 16.0]) - 3.0).abs() < 1e-6, "over the kerb");
    assert!(length([18.0, 0.0, 9.0], [18.0, 0.0, 11.0]) > 12.0, "round the wall");
}

#[test]
fn a_roof_is_ground_only_if_something_stands_on_it() {
    let guard = "[node name=\"Guard\" type=\"Marker3D\" parent=\".\"]\nposition = Vector3(4, 5, 16)\n";
    let areas = ["", guard].map(|more| {
        let app = TestApp::start();
        upload(&app, "walkable=true", yard(4, more)).expect(200);
        zone(&app, "walkable")["area"].as_f64().unwrap()
    });
    assert!((areas[1] - areas[0] - 16.0).abs() < 1e-6, "{areas:?}");
}

#[test]
fn a_height_map_is_ground_where_it_is_not_steep() {
    let scene = "[gd_scene format=3]\n[sub_resource type=\"HeightMapShape3D\" id=\"h\"]\nmap_width = 3\nmap_depth = 2\n\
        map_data = PackedFloat32Array(0, 0.5, 4, 0, 0.5, 4)\n[node name=\"Hill\" type=\"StaticBody3D\"]\n\
        [node name=\"Shape\" type=\"CollisionShape3D\" parent=\".\"]\nshape = SubResource(\"h\")\n";
    let app = TestApp::start();
    upload(&app, "walkable=true", scene).expect(200);
    assert_shape(&zone(&app, "walkable"), [-1.0, -0.5, 0.0, 0.5], 1.0);
}

#[test]
fn ground_that_is_not_read_is_a_refusal() {
    let scene = |ground: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource path=\"res://town.glb\" id=\"1\"]\n[sub_resource type=\"BoxShape3D\" id=\"b\"]\n\
             [node name=\"Level\" type=\"Node3D\"]\n[node name=\"Player\" type=\"CharacterBody3D\" parent=\".\"]\n\
             [node name=\"Shape\" type=\"CollisionShape3D\" parent=\"Player\"]\nshape = SubResource(\"b\")\n{ground}"
        )
    };
    let app = TestApp::start();
    for (ground, cause) in [
        ("", "the level has no floor"),
        ("[node name=\"Town\" parent=\".\" instance=ExtResource(\"1\")]\n", "\"Town\" could not be read"),
        ("[node name=\"Blocks\" type=\"GridMap\" parent=\".\"]\n", "\"Blocks\" could not be read"),
        (
            "[node name=\"Paths\" type=\"NavigationRegion3D\" parent=\".\"]\nnavigation_mesh = ExtResource(\"1\")\n",
            "the navigation region \"Paths\" could not be read",
        ),
    ] {
        let refusal = upload(&app, "walkable=true", scene(ground)).expect(422);
        assert!(refusal["detail"].as_str().unwrap().contains(cause), "{refusal}");
        assert!(stored_ids(&app).is_empty());
    }
}

#[test]
fn bodies_that_lie_outside_walkable_are_said_first() {
    let map = |width: u32| {
        format!(
            r#"<map width="10" height="1" tilewidth="10" tileheight="10"><objectgroup name="Collision">
            <object name="View" width="{width}" height="10"/></objectgroup><objectgroup name="Spawns">
            <object x="5" y="5"><point/></object><object x="15" y="5"><point/></object><object x="95" y="5"><point/></object>
            </objectgroup></map>"#
        )
    };
    let app = TestApp::start();
    assert_eq!(upload(&app, "walkable=true&dry_run=true", map(10)).expect(200)["warnings"], json!([]));
    let warning = upload(&app, "walkable=true&dry_run=true", map(50)).expect(200)["warnings"][0].take();
    assert!(warning.as_str().unwrap().contains("lie outside walkable: \"View\" covers them"), "{warning}");
    let refusal = upload(&app, "walkable=true", map(100)).expect(422);
    assert!(refusal["detail"].as_str().unwrap().contains("it is empty, since solids such as \"View\""));
}

/// A player on a floor of 20 by 20, which is a box or is concave, and one more box: its class, size and centre.
fn floor_and(is_concave: bool, class: &str, [width, height, depth]: Corner, [x, y, z]: Corner) -> String {
    let floor = if is_concave {
        "ConcavePolygonShape3D\" id=\"f\"]\ndata = PackedVector3Array(-10,.5,-10, 10,.5,-10, 10,.5,10, -10,.5,-10, 10,.5,10, -10,.5,10)"
    } else {
        "BoxShape3D\" id=\"f\"]\nsize = Vector3(20, 1, 20)"
    };
    let body = |name: &str, class: &str, position: &str, shape: &str| {
        format!(
            "[node name=\"{name}\" type=\"{class}\" parent=\".\"]\nposition = Vector3({position})\n\
             [node name=\"Shape\" type=\"CollisionShape3D\" parent=\"{name}\"]\nshape = SubResource(\"{shape}\")\n"
        )
    };
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"{floor}\n[sub_resource type=\"CapsuleShape3D\" id=\"p\"]\n\
         [sub_resource type=\"BoxShape3D\" id=\"b\"]\nsize = Vector3({width}, {height}, {depth})\n\
         [node name=\"Level\" type=\"Node3D\"]\n{}{}{}",
        body("Floor", "StaticBody3D", "0, -0.5, 0", "f"),
        body("Player", "CharacterBody3D", "-8, 1, 0", "p"),
        body("Other", class, &format!("{x}, {y}, {z}"), "b"),
    )
}

/// The area of `walkable`, and its height where the player stands.
fn ground_of(options: &str, scene: String) -> [f64; 2] {
    let app = TestApp::start();
    upload(&app, &format!("walkable=true&{options}"), scene).expect(200);
    let under = app.get("/zones/walkable/nearest?x=-8&z=0").expect(200);
    [&zone(&app, "walkable")["area"], &under["point"]["y"]]
        .map(|number| (number.as_f64().unwrap() * 100.0).round() / 100.0)
}

#[test]
fn what_the_caller_calls_solid_blocks_however_low_it_is() {
    for (is_concave, y) in [(false, -0.1), (false, 0.0), (true, -0.1), (true, 0.0), (true, 0.15)] {
        let lava = floor_and(is_concave, "Area3D", [4.0, 0.2, 20.0], [0.0, y, 0.0]);
        assert_eq!(ground_of("solid=Other", lava), [320.0, 0.0], "{is_concave}, {y}");
    }
}

#[test]
fn a_floor_that_catches_what_falls_is_not_the_ground() {
    for is_concave in [false, true] {
        let catcher = floor_and(is_concave, "StaticBody3D", [200.0, 1.0, 200.0], [0.0, -30.0, 0.0]);
        assert_eq!(ground_of("", catcher), [400.0, 0.0]);
    }
}

#[test]
fn a_low_prop_does_not_lift_the_floor() {
    assert_eq!(ground_of("", floor_and(false, "StaticBody3D", [1.0, 0.25, 1.0], [0.0, 0.125, 0.0])), [400.0, 0.0]);
}

#[test]
fn a_concave_shape_does_not_stand_in_for_a_floor_that_is_not_read() {
    let scene = floor_and(true, "StaticBody3D", [1.0; 3], [0.0; 3]).replace("Vector3(-8, 1, 0)", "Vector3(50, 1, 0)");
    let scene = scene.replace("\"BoxShape3D\"", "\"WorldBoundaryShape3D\"");
    let refusal = upload(&TestApp::start(), "walkable=true", scene).expect(422);
    assert!(refusal["detail"].as_str().unwrap().contains("\"Other\" could not be read"), "{refusal}");
}

#[test]
fn a_height_that_is_no_number_is_a_hole() {
    let scene = "[gd_scene format=3]\n[sub_resource type=\"HeightMapShape3D\" id=\"h\"]\nmap_width = 3\nmap_depth = 2\n\
        map_data = PackedFloat32Array(0, 0, nan, 0, 0, 0)\n[node name=\"Hill\" type=\"StaticBody3D\"]\n\
        [node name=\"Shape\" type=\"CollisionShape3D\" parent=\".\"]\nshape = SubResource(\"h\")\n";
    let app = TestApp::start();
    upload(&app, "walkable=true", scene).expect(200);
    assert_shape(&zone(&app, "walkable"), [-1.0, -0.5, 0.0, 0.5], 1.0);
}

#[test]
fn a_line_is_a_wall_only_while_it_is_solid() {
    for line in [r#"><polyline points="0,0 0,10"/></object>"#, r#" width="0" height="10"/>"#] {
        let map = format!(
            r#"<map width="10" height="1" tilewidth="10" tileheight="10"><objectgroup name="Collision">
            <object id="1" name="gate" x="50" y="0"{line}</objectgroup></map>"#
        );
        let app = TestApp::start();
        for (options, found) in [("", false), ("not_solid=gate", true)] {
            upload(&app, &format!("source=farm&walkable=true&{options}"), map.clone()).expect(200);
            let path = app.get("/zones/walkable/path?from_x=5&from_y=5&to_x=95&to_y=5").expect(200);
            assert_eq!(path["found"], found, "{line}, {options}");
        }
    }
}
