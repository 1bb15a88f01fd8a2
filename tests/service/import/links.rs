//! The links and the costs that levels hold.

use serde_json::json;

use super::*;

fn uploaded(query: &str, file: impl Into<Vec<u8>>) -> (TestApp, Value) {
    let app = TestApp::start();
    let reply = upload(&app, query, file.into()).expect(200);
    (app, reply)
}

#[test]
fn a_godot_link_joins_two_regions() {
    let (app, _) = uploaded("walkable=true", text(&case("godot-link.tscn")));
    let path = app.get("/zones/walkable/path?from_x=5&from_y=50&to_x=245&to_y=50&links=true").expect(200);
    assert_eq!((&path["links"], &path["cost"]), (&json!([{"id": "Ladder", "at": 1}]), &json!(240.0)));
}

#[test]
fn a_godot_regions_cost_is_a_property_and_a_tag() {
    let (app, _) = uploaded("walkable=true", text(&case("godot-costs.tscn")));
    assert_eq!(zone(&app, "Swamp")["properties"], json!({"travel_cost": 20}));
    let path = app.get("/zones/walkable/path?from_x=0&from_y=90&to_x=300&to_y=90&cost=travel-cost-20:20").expect(200);
    let by_road = 300.0 + 20.0 * 399f64.sqrt();
    assert!((path["cost"].as_f64().unwrap() / by_road - 1.0).abs() < 1e-3, "{path}");
}

#[test]
fn a_godot_link_has_its_place_its_direction_and_its_costs() {
    let link = |name: &str, more: &str| {
        format!(
            "[node name=\"{name}\" type=\"NavigationLink3D\" parent=\".\" groups=[\"jump\"]]\nend_position = Vector3(3, 4, 0)\n{more}\n"
        )
    };
    let scene = format!(
        "[gd_scene format=3]\n[node name=\"Level\" type=\"Node3D\"]\nposition = Vector3(10, 0, 1)\n{}{}",
        link("Drop", "bidirectional = false\nenter_cost = 7.0\ntravel_cost = 2.0"),
        link("Broken", "enabled = false")
    );
    let (app, reply) = uploaded("", scene);
    let drop = zone(&app, "Drop");
    let expected = json!({"from": [10, 0, 1], "to": [13, 4, 1], "one_way": true, "cost": 17, "radius": 1});
    assert_eq!(
        (&drop["definition"]["link"], &drop["plane"], &drop["tags"]),
        (&expected, &json!("xz"), &json!(["jump", "navigation-1"]))
    );
    assert_skipped(&reply, "Broken", "disabled");
}

#[test]
fn unity_links_of_both_kinds_have_their_ends() {
    let object = |id: u32, name: &str, transform: &str| {
        format!(
            "--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n--- !u!4 &{id}1\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  \
             {transform}\n  m_Father: {{fileID: 0}}\n"
        )
    };
    let script = |id: u32, enabled: u8, more: &str| {
        format!(
            "--- !u!114 &{id}2\nMonoBehaviour:\n  m_GameObject: {{fileID: {id}}}\n  m_Enabled: {enabled}\n  m_AgentTypeID: 0\n  \
             m_StartPoint: {{x: 0, y: 0, z: -2}}\n  m_EndPoint: {{x: 0, y: 0, z: 2}}\n  {more}\n  m_AutoUpdatePosition: 0\n"
        )
    };
    let turned = "m_LocalPosition: {x: 5, y: 1, z: 0}\n  m_LocalRotation: {x: 0, y: 1, z: 0, w: 0}\n  m_LocalScale: {x: 9, y: 9, z: 9}";
    let scene = [
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n".to_owned(),
        object(1, "Gap", turned),
        script(1, 1, "m_Width: 3\n  m_CostModifier: 2\n  m_Bidirectional: 0"),
        object(2, "Vault", "m_LocalPosition: {x: 20, y: 0, z: 0}"),
        script(2, 1, "m_EndTransform: {fileID: 11}\n  m_CostModifier: 1.5\n  m_IsOverridingCost: 0"),
        object(3, "Off", "m_LocalPosition: {x: 0, y: 0, z: 7}"),
        script(3, 0, "m_Width: 0"),
        object(4, "Ladder", "m_LocalPosition: {x: 0, y: 0, z: 0}"),
        "--- !u!191 &42\nOffMeshLink:\n  m_GameObject: {fileID: 4}\n  m_Start: {fileID: 21}\n  m_End: {fileID: 31}\n  \
         m_CostOverride: -1\n  m_BiDirectional: 1\n  m_Activated: 1\n"
            .to_owned(),
    ];
    let (app, reply) = uploaded("", scene.concat());
    let link = |id: &str| zone(&app, id)["definition"]["link"].take();
    assert_eq!(link("Gap"), json!({"from": [5, 1, 2], "to": [5, 1, -2], "one_way": true, "cost": 8, "radius": 2}));
    assert_eq!(link("Vault"), json!({"from": [20, 0, -2], "to": [5, 1, 0], "radius": 0.5}));
    assert_eq!(link("Ladder"), json!({"from": [20, 0, 0], "to": [0, 0, 7], "radius": 0.5}));
    assert_skipped(&reply, "Off", "switched off");
}

#[test]
fn a_lone_definition_of_a_link_or_a_mesh_is_told_from_its_content() {
    let link = json!({"id": "ladder", "link": {"from": [0, 0], "to": [1, 0]}});
    let mesh = json!({"id": "ramp", "mesh": {"vertices": [[0, 0, 0], [4, 0, 0], [0, 4, 1]], "triangles": [0, 1, 2]}});
    for definition in [link, mesh] {
        for file in [definition.clone(), json!([definition])] {
            let (_, reply) = uploaded("", file.to_string());
            assert_eq!((&reply["format"], &reply["zones"][0]["id"]), (&json!("zones"), &definition["id"]));
        }
    }
}
