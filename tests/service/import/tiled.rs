use std::f64::consts::PI;

use serde_json::json;

use super::*;

fn market(file: &str) -> TestApp {
    let app = TestApp::start();
    import(&app, &level(file), &["--source", "market"]).unwrap();
    app
}

#[test]
fn groups_give_offsets_and_tags_and_properties_keep_their_types() {
    let pond = zone(&market("tiled/market.tmx"), "пруд");
    assert_shape(&pond, [115.0, 40.0, 195.0, 80.0], PI * 800.0);
    assert_eq!(pond["tags"], json!(["water", "square", "town"]));
    let properties = json!({"depth": 1.5, "fish": 3, "sign": "No fishing\n& no swimming", "spawn": {"every": 30}});
    assert_eq!(pond["properties"], properties);
}

#[test]
fn an_object_takes_from_its_template_whatever_it_does_not_override() {
    let app = market("tiled/market.tmx");
    assert_shape(&zone(&app, "stall"), [235.0, 40.0, 255.0, 80.0], 800.0);
    let fish = zone(&app, "fish-stall");
    assert_shape(&fish, [285.0, 40.0, 345.0, 70.0], 1800.0);
    assert_eq!((&fish["tags"][0], &fish["properties"]), (&json!("shop"), &json!({"open": true, "sells": "fish"})));
}

#[test]
fn xml_and_json_give_the_same_zones() {
    let xml = market("tiled/market.tmx");
    assert_eq!(stored_ids(&xml), ["fish-stall", "stall", "zone-5", "пруд", "畑"]);
    assert_eq!(exported(&xml), exported(&market("tiled/market.tmj")));
}

#[test]
fn the_server_opens_no_template_even_one_that_exists() {
    let template = level("tiled/templates/stall.tx");
    let map = text(&level("tiled/market.tmx")).replace("templates/stall.tx", template.to_str().unwrap());
    let reply = upload(&TestApp::start(), "", map).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["пруд", "畑", "zone-5"]);
    assert_skipped(&reply, "object 2", "command line");
    assert_skipped(&reply, "fish stall", "command line");
}

#[test]
fn capsules_have_an_area_and_marks_do_not() {
    let map = r#"<!DOCTYPE map SYSTEM "map.dtd"><map orientation="hexagonal"><objectgroup>
        <object id="1" name="pill" x="10" width="30" height="10"><capsule/></object>
        <object id="2" name="pill"><point/></object>
        <object id="3" name="road"><polyline points="0,0 9,0 0,9"/></object>
        <object id="4" name="sign" width="9" height="9"><text>Hi</text></object>
        <object id="5" name="tree" gid="1" width="9" height="9"/>
        <object id="6" name="click"/>
        <object id="7" name="typo" x="1,5" width="9" height="9"/>
        </objectgroup></map>"#;
    let reply = upload(&TestApp::start(), "", map).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["pill"]);
    assert_shape(&reply["zones"][0], [10.0, 0.0, 40.0, 10.0], 200.0 + PI * 25.0);
    let reasons = [("pill", "point"), ("road", "polyline"), ("sign", "text"), ("tree", "tile"), ("click", "no area")];
    for (name, reason) in reasons.into_iter().chain([("typo", "line 8")]) {
        assert_skipped(&reply, name, reason);
    }
}

#[test]
fn an_oblique_map_is_sheared() {
    let map = map_of(&[(32, "a", 16)]).replace(r#"height="1""#, r#"y="16" height="16""#);
    let map = map.replace("<map", r#"<map orientation="oblique" tilewidth="32" tileheight="16" skewx="8""#);
    assert_shape(&upload(&TestApp::start(), "", map).expect(200)["zones"][0], [40.0, 16.0, 64.0, 32.0], 256.0);
}
