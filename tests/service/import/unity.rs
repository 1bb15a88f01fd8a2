use serde_json::json;

use super::*;

const VALLEY: &str = "unity/Assets/Scenes/Valley.unity";

fn valley() -> TestApp {
    let app = TestApp::start();
    import(&app, &level(VALLEY), &[]).unwrap();
    app
}

#[test]
fn a_nested_prefab_is_placed_through_every_parent() {
    let app = valley();
    assert_eq!(stored_ids(&app), ["Fire", "Flag", "Lake", "Pavilion", "Store", "Tent"]);
    let tent = zone(&app, "Tent");
    assert_shape(&tent, [10.0, 100.0, 12.0, 102.0], 2.0);
    assert_eq!(tent["tags"], json!(["Shelter", "Buildings", "layer-8", "solid"]));
    assert_eq!(tent["properties"], json!({"beds": 2, "motto": "Two lines\n"}));
}

#[test]
fn a_variant_overrides_names_points_and_fields_of_a_prefab_nested_in_its_base() {
    let pavilion = zone(&valley(), "Pavilion");
    assert_shape(&pavilion, [70.0, 100.0, 74.0, 104.0], 16.0);
    assert_eq!(pavilion["properties"], json!({"beds": 12, "motto": "rest"}));
}

#[test]
fn an_instance_can_gain_children_and_swap_its_collider() {
    let app = valley();
    assert_shape(&zone(&app, "Flag"), [69.0, 109.0, 71.0, 111.0], 4.0);
    assert_shape(&zone(&app, "Store"), [-2.0, -1.0, 2.0, 1.0], 8.0);
}

#[test]
fn circles_and_edge_radii_stay_round_under_any_scale() {
    let app = valley();
    assert_shape(&zone(&app, "Fire"), [-4.5, 95.5, -1.5, 98.5], PI * 2.25);
    let lake = zone(&app, "Lake");
    assert_shape(&lake, [-34.0, 97.0, -26.0, 103.0], 44.0 + PI);
    assert_eq!(lake["tags"], json!(["Water", "solid"]));
}

#[test]
fn an_upload_lists_what_needs_other_files_and_keeps_the_zones_that_came_from_them() {
    let app = valley();
    let before = exported(&app);
    let reply = upload(&app, "source=Valley.unity", text(&level(VALLEY))).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["Lake"]);
    for name in ["North Camp", "Store", "Flag"] {
        assert_skipped(&reply, name, "command line");
    }
    assert_skipped(&reply, "Secret", "inactive");
    assert_eq!(exported(&app), before);
}

#[test]
fn a_missing_prefab_is_skipped_by_the_command_line_and_its_zones_stay() {
    let (app, folder) = (valley(), tempfile::tempdir().unwrap());
    let zones = || app.get("/export").json()["zones"].clone();
    let before = zones();
    let alone = folder.path().join("Valley.unity");
    fs::copy(level(VALLEY), &alone).unwrap();
    let table = import(&app, &alone, &["--same-file"]).unwrap();
    assert!(table.contains("North Camp") && table.contains("prefab is missing"), "{table}");
    assert_eq!(zones(), before);
}

#[test]
fn the_fields_of_old_versions_are_read() {
    let tent = text(&level("unity/Assets/Prefabs/Tent.prefab"));
    let old = tent.replace("m_Points", "m_Poly").replace("m_Offset: {x: 0,", "m_Center: {x: .5,");
    let reply = upload(&TestApp::start(), "", old.replace("- component:", "- 4:")).expect(200);
    assert_shape(&reply["zones"][0], [0.5, 0.0, 2.5, 2.0], 2.0);
}

#[test]
fn a_chain_of_twenty_thousand_parents_is_followed_without_recursion() {
    let transform = |id: u32| {
        let father = if id == 20_020 { 0 } else { id + 1 };
        format!("--- !u!4 &{id}\nTransform:\n  m_LocalPosition: {{x: 1}}\n  m_Father: {{fileID: {father}}}\n")
    };
    let tent =
        text(&level("unity/Assets/Prefabs/Tent.prefab")).replace("m_Father: {fileID: 0}", "m_Father: {fileID: 21}");
    let reply = upload(&TestApp::start(), "", tent + &(21..=20_020).map(transform).collect::<String>()).expect(200);
    assert_shape(&reply["zones"][0], [20_000.0, 0.0, 20_002.0, 2.0], 2.0);
}
