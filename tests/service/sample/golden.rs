//! Games store seeds, so the points that a seed gives are part of the interface.

use serde_json::json;

use super::oracle::{Xy, points_of, rectangle};
use super::{app_with, pond};

#[test]
fn each_kind_of_request_gives_the_points_that_it_always_has() {
    let reeds = json!({"id": "reeds", "polygon": [[7, -1], [12, 3], [6.5, 4.5]], "tags": ["plants"]});
    let lilies = json!({"id": "lilies", "polygon": rectangle(8.0, 2.0, 14.0, 5.0), "tags": ["plants"]});
    let app = app_with(json!([pond(), reeds, lilies]));
    let zone = "/zones/pond/sample";
    // The number of points, and the last of them.
    let golden: [(_, _, usize, Xy); _] = [
        (zone, json!({}), 100, [2.466061498478057, 2.3726968912652207]),
        (zone, json!({"precision": "f32"}), 100, [2.4660616, 2.3726969]),
        (zone, json!({"margin": 1.5}), 100, [4.9711148199129145, 1.935227464986515]),
        (zone, json!({"exclude_tag": "plants"}), 100, [9.287555452975477, 7.072903856417435]),
        (zone, json!({"near": [4, 4], "radius": 1}), 100, [4.520425197963107, 3.8154209940973685]),
        (zone, json!({"avoid": [{"point": [5, 5], "radius": 6.5}]}), 100, [0.2826795619041883, 0.4420173815768946]),
        (zone, json!({"min_distance": 1}), 79, [4.157805829482354, 2.6657782183541974]),
        (
            zone,
            json!({"min_distance": 0.5, "margin": 0.5, "exclude": "reeds", "near": [9, 5], "radius": 4, "precision": "f32"}),
            50,
            [7.3981414, 5.3526173],
        ),
        ("/sample", json!({"tag": "plants"}), 100, [8.274069353299433, 1.7981838830559624]),
        (
            "/sample",
            json!({"tag": "plants", "margin": 1, "min_distance": 0.5}),
            29,
            [7.77507019956124, 1.5961432368600792],
        ),
    ];
    let served = golden.each_ref().map(|(path, request, ..)| {
        let points = points_of(&app.post(&format!("{path}?n=100&seed=ducks"), request).expect(200));
        (points.len(), points[points.len() - 1])
    });
    assert_eq!(served, golden.map(|(_, _, count, last)| (count, last)));
}
