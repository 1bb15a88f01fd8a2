//! CSV with a column of well-known text, points in the formats of mapping programs, and files of no known kind.

use serde_json::json;

use super::*;

#[test]
fn each_row_is_a_zone_however_the_table_was_saved() {
    let (app, table) = (TestApp::start(), text(&level("csv/fields.csv")));
    let reply = upload(&app, "dry_run=true", table.clone()).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["Meadow", "Marsh-east"]);
    let properties = json!({"name": "Meadow", "class": "grass", "acres": 12.5, "code": "007"});
    assert_eq!((&reply["zones"][0]["properties"], &reply["zones"][0]["tags"]), (&properties, &json!(["grass"])));
    assert_skipped(&reply, "Well", "--point-radius");
    assert_skipped(&reply, "Unmapped", "no geometry");

    let separated = |by: &str| table.replace(", ", "\0").replace(',', by).replace('\0', ", ");
    let titled = format!("\u{feff}Fields of the farm,,,,\n\n{table},,,,\nTotal,,,17.5,\n").replace('\n', "\r\n");
    let exponent = table.replace("12.5", "1.250E+01");
    for variant in
        [exponent, separated(";"), separated("\t").replace('"', ""), format!("sep=;\n{}", separated(";")), titled]
    {
        assert_eq!(upload(&app, "dry_run=true", variant.clone()).expect(200)["zones"], reply["zones"], "{variant}");
    }
    let refusal = upload(&app, "", table.replace("\"Marsh, east\"", "Marsh, east")).expect_error(422, "invalid_file");
    assert!(refusal["detail"].as_str().unwrap().starts_with("line 3: the row has 6 cells"), "{refusal}");
}

#[test]
fn with_semicolons_a_column_of_numbers_has_decimal_commas() {
    let app = TestApp::start();
    let table = "wkt;name;depth;doors;price\n;;m;;\nPOLYGON ((0 0, 4 0, 0 3));1,5;2,5;1,2;1,250\n\
                 POLYGON ((0 0, 4 0, 0 3));2,5;-3;1,2,3;0.5";
    let properties = |table: &str| upload(&app, "dry_run=true", table).expect(200)["zones"][0]["properties"].take();
    assert_eq!(properties(table), json!({"name": "1,5", "depth": 2.5, "doors": "1,2", "price": "1,250"}));
    assert_eq!(properties(&table.replace(';', "\t"))["depth"], "2,5");
}

#[test]
fn a_header_alone_is_a_table_with_no_rows() {
    let app = TestApp::start();
    for (query, file) in [("", "WKT,name\r\n"), ("", "sep=;\nPolygon;name\n;\n"), ("", "WKT"), ("format=csv", "a|b")] {
        let refusal = upload(&app, query, file).expect_error(422, "invalid_file");
        assert!(refusal["detail"].as_str().unwrap().contains("it has no rows"), "{refusal}");
    }
}

#[test]
fn a_table_is_told_from_plain_well_known_text() {
    let app = TestApp::start();
    for (file, format) in [
        ("Polygon;name\nPOLYGON ((0 0, 4 0, 0 3));Pen", "csv"),
        ("POLYGON ((0 0, 4 0,\n0 3))\nPOLYGON ((0 0, 4 0, 0 3))", "wkt"),
        ("POLYGON\n((0 0, 4 0, 0 3))\nPOLYGON ((0 0, 4 0, 0 3))", "wkt"),
    ] {
        assert_eq!(upload(&app, "dry_run=true", file).expect(200)["format"], format);
    }
}

#[test]
fn points_become_circles_when_they_are_given_a_radius() {
    let app = TestApp::start();
    for file in ["name,wkt\nWell,POINT (20 20)", "POINT Z (20 20 1)", r#"{"type": "Point", "coordinates": [20, 20]}"#] {
        let reply = upload(&app, "dry_run=true&point_radius=2", file).expect(200);
        assert_shape(&reply["zones"][0], [18.0, 18.0, 22.0, 22.0], 4.0 * PI);
    }
    let pair = upload(&app, "dry_run=true&point_radius=1", "MULTIPOINT ((0 0), (5 0))").expect(200);
    assert_shape(&pair["zones"][0], [-1.0, -1.0, 6.0, 1.0], 2.0 * PI);
    upload(&app, "point_radius=0", "POINT (1 1)").expect_error(400, "invalid_request");
}

#[test]
fn a_file_of_a_kind_that_is_not_read_says_so() {
    let app = TestApp::start();
    for (file, cause) in [
        (r#"{"asset": {"version": "2.0"}, "scenes": []}"#, "JSON of a kind that is not read"),
        (r#"{"name": "game", "type": "module"}"#, "JSON of a kind that is not read"),
        (r#"{"type": "world", "maps": []}"#, "Tiled world"),
        (r#"{"ogmoVersion": "3.4.0", "layers": []}"#, "Ogmo"),
        ("<kml></kml>", "no other kind of XML is read"),
        ("name,x,y\nWell,1,2", "CSV with a WKT column"),
        ("glTF\u{2}\0\0\0", "glTF model"),
    ] {
        let refusal = upload(&app, "", file).expect_error(422, "invalid_file");
        assert!(refusal["detail"].as_str().unwrap().contains(cause), "{refusal}");
    }
}
