//! Parts that were drawn edge to edge stay joined, and walls stay shut, wherever they are put.

use serde_json::{Value, json};
use zonekeeper::{Area, AreaSpec, Atlas, Budget, Change};

use super::{rect, with};
use crate::sample::oracle::{Random, Xy};

fn atlas_of(zones: impl IntoIterator<Item = Value>) -> Atlas {
    Atlas::new().apply(zones.into_iter().map(|zone| Change::put("w", zone.to_string().parse().unwrap()))).unwrap()
}

fn rings(area: &Area) -> usize {
    area.region(&mut Budget::unlimited()).unwrap().outline().rings().count()
}

#[derive(Debug)]
struct Placement {
    degrees: f64,
    scale: f64,
    position: Xy,
    offset: f64,
}

impl Placement {
    /// Every whole angle at (7, 2), and then any angle, scale and distance from the origin.
    fn all() -> impl Iterator<Item = Self> {
        let mut random = Random::new(1);
        let whole =
            (1..90).map(|degrees| Self { degrees: f64::from(degrees), scale: 1.0, position: [7.0, 2.0], offset: 0.0 });
        whole.chain((0..150).map(move |round| {
            let scale = 10f64.powf(random.between(-4.0, 4.0));
            let far = scale * 10f64.powf(random.between(-1.0, 9.0));
            let offset = if round % 3 == 0 { random.between(0.0, 1e6) } else { 0.0 };
            Self { degrees: random.between(0.0, 360.0), scale, position: random.point([[-far; 2], [far; 2]]), offset }
        }))
    }

    /// The rect is drawn `offset` away from the origin, and moved back.
    fn rect(&self, id: &str, [left, bottom, right, top]: [f64; 4]) -> Value {
        let drawn = rect(id, [left + self.offset, bottom, right + self.offset, top]);
        with(drawn, json!({"transform": self.transform(-self.offset), "tags": [id, "all"]}))
    }

    fn transform(&self, offset: f64) -> Value {
        json!({"rotation": self.degrees, "scale": self.scale, "position": self.position, "offset": [offset, 0]})
    }

    fn of(&self, [x, y]: Xy) -> Xy {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        [
            self.position[0] + self.scale * (x * cosine - y * sine),
            self.position[1] + self.scale * (x * sine + y * cosine),
        ]
    }
}

#[test]
fn a_room_and_its_corridor_are_one_ring_as_one_zone_as_a_tag_and_as_a_composed_zone() {
    for at in Placement::all() {
        let wkt = "MULTIPOLYGON(((0 0,10 0,10 10,0 10,0 0)),((10 3,20 3,20 7,10 7,10 3)))";
        let atlas = atlas_of([
            json!({"id": "one", "wkt": wkt, "transform": at.transform(0.0)}),
            at.rect("room", [0.0, 0.0, 10.0, 10.0]),
            at.rect("corridor", [10.0, 3.0, 20.0, 7.0]),
            json!({"id": "composed", "compose": [{"add": "room"}, {"add": "corridor"}]}),
        ]);
        for spec in [AreaSpec::zone("one"), AreaSpec::tagged(["all"]), AreaSpec::zone("composed")] {
            let area = atlas.area("w", spec.clone()).unwrap();
            assert_eq!(rings(&area), 1, "{spec:?} {at:?}");
            // A crack may be open along only a part of the door.
            for y in [3.01, 5.0, 6.99] {
                let path = area.path(at.of([5.0, y]), at.of([15.0, y])).unwrap();
                assert_eq!(path.points.len(), 2, "{spec:?} {at:?}");
            }
            let inset = atlas.area("w", spec.margin(0.5 * at.scale)).unwrap();
            assert!(inset.contains(at.of([10.0, 5.0])).unwrap(), "{at:?}");
        }
    }
}

#[test]
fn a_wall_of_two_pieces_that_is_flush_with_its_corridor_leaves_no_way_through() {
    for at in Placement::all() {
        let atlas = atlas_of([
            at.rect("corridor", [0.0, 0.0, 20.0, 4.0]),
            at.rect("left", [9.0, 0.0, 11.0, 1.5]),
            at.rect("right", [8.5, 1.5, 10.5, 4.0]),
            json!({"id": "shut", "compose": [{"add": "corridor"}, {"subtract": ["left", "right"]}]}),
        ]);
        let area = atlas.area("w", AreaSpec::zone("shut")).unwrap();
        assert!(!area.path(at.of([2.0, 2.0]), at.of([18.0, 2.0])).unwrap().found, "{at:?}");
        assert_eq!(rings(&area), 2, "{at:?}");
    }
}

#[test]
fn a_corner_that_touches_an_edge_leaves_no_way_between_them() {
    for at in Placement::all() {
        let placed = |zone| with(zone, json!({"transform": at.transform(0.0)}));
        let wedge = json!([[0, 0], [4, 0], [1.5, 4]]);
        let atlas = atlas_of([
            placed(json!({"id": "holed", "polygon": [[0, 0], [4, 0], [4, 4], [0, 4]], "holes": [wedge]})),
            placed(json!({"id": "one-ring", "polygon": [[0, 0], [1.5, 4], [4, 0], [4, 4], [0, 4]]})),
            placed(json!({"id": "two-parts", "paths": [[[0, 0], [2, 0], [2, 4], [0, 4]], [[2, 3], [4, 2], [4, 4]]]})),
            at.rect("square", [0.0, 0.0, 4.0, 4.0]),
            placed(json!({"id": "wedge", "polygon": wedge})),
            json!({"id": "composed", "compose": [{"add": "square"}, {"subtract": "wedge"}]}),
        ]);
        for id in ["holed", "one-ring", "two-parts", "composed"] {
            let area = atlas.area("w", AreaSpec::zone(id)).unwrap();
            assert!(!area.path(at.of([0.2, 3.0]), at.of([3.8, 3.0])).unwrap().found, "{id} {at:?}");
        }
    }
}

#[test]
fn a_floor_of_tiles_that_are_placed_one_by_one_has_neither_cracks_nor_pinholes() {
    let turned = Placement::all().step_by(12).map(|at| (6, at));
    for (side, at) in turned.chain([(30, Placement { degrees: 0.0, scale: 1.0, position: [0.0; 2], offset: 0.0 })]) {
        let tile = |index: u32| {
            let corner = at.of([index % side, index / side].map(|count| f64::from(count) * 0.1));
            let transform = json!({"position": corner, "rotation": at.degrees, "scale": at.scale});
            with(rect(&format!("t{index}"), [0.0, 0.0, 0.1, 0.1]), json!({"transform": transform}))
        };
        let atlas = atlas_of((0..side * side).map(tile));
        let floor = AreaSpec::tagged([""; 0]);
        assert_eq!(rings(&atlas.area("w", floor.clone()).unwrap()), 1, "{at:?}");
        if side == 30 {
            let points = atlas.area("w", floor.margin(0.8)).unwrap().sample(3000, "tiles").unwrap();
            let tiles = points.iter().map(|point| point.to_array().map(|axis| (axis * 10.0) as u32));
            assert_eq!(tiles.collect::<std::collections::BTreeSet<_>>().len(), 196);
        }
    }
}

#[test]
fn weld_joins_parts_whose_positions_were_rounded_to_floats() {
    for at in Placement::all().take(89) {
        let door = at.of([10.0, 3.0]).map(|axis| f64::from(axis as f32));
        let transform = json!({"position": door, "rotation": at.degrees + 1e-5});
        let atlas = atlas_of([
            at.rect("room", [0.0, 0.0, 10.0, 10.0]),
            with(rect("corridor", [0.0, 0.0, 10.0, 4.0]), json!({"transform": transform})),
            json!({"id": "both", "compose": [{"add": ["room", "corridor"]}], "weld": 0.001}),
        ]);
        let area = atlas.area("w", AreaSpec::zone("both").margin(1.9)).unwrap();
        assert_eq!(
            (rings(&area), area.path(at.of([5.0, 5.0]), at.of([15.0, 5.0])).unwrap().points.len()),
            (1, 2),
            "{at:?}"
        );
    }
}

#[test]
fn a_gap_that_was_drawn_stays_open_however_narrow() {
    let right = rect("right", [10.0f64.next_up(), 0.0, 20.0, 10.0]);
    let paths = json!([
        [[0, 0], [10, 0], [10, 10], [0, 10]],
        [right["rect"]["min"], [20, 0], [20, 10], [10.0f64.next_up(), 10]]
    ]);
    let atlas = atlas_of([json!({"id": "two", "paths": paths})]);
    assert_eq!(rings(&atlas.area("w", AreaSpec::zone("two")).unwrap()), 2);
}

#[test]
fn paths_that_share_edges_are_no_spikes() {
    let square = |x: u32| json!([[x, 0], [x + 1, 0], [x + 1, 1], [x, 1]]);
    let app = crate::harness::TestApp::start();
    let row = app.post("/zones", &json!({"paths": [square(0), square(1), square(2)], "fill": "nonzero"})).expect(201);
    assert_eq!((&row["area"], &row["warnings"]), (&json!(3.0), &json!([])));
    let spiked = json!([[1, 0], [2, 0], [5, 0], [2, 0], [2, 1], [1, 1]]);
    let row = app.post("/zones", &json!({"paths": [square(0), spiked], "fill": "nonzero"})).expect(201);
    assert_eq!(row["warnings"], json!(["a spike has no width at (5, 0); it was removed"]));
}
