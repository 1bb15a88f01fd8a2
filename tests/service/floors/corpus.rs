//! Meshes that Recast baked, with the trips that Detour made on them.

use std::fs;

use super::*;
use crate::corpus::corpus;

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Vec<f64> {
    words.map(|word| word.parse().unwrap()).collect()
}

fn triangles_of(obj: &str) -> Vec<[Point; 3]> {
    let rows = |kind| obj.lines().filter_map(move |line| line.strip_prefix(kind)).map(|row| numbers(row.split(' ')));
    let vertices = Vec::from_iter(rows("v ").map(|row| [row[0], row[1], row[2]]));
    rows("f ").map(|row| [0, 1, 2].map(|corner| vertices[row[corner] as usize - 1])).collect()
}

fn lies_on(at: Point, &[a, b, c]: &[Point; 3]) -> bool {
    let area = |p: Point, q: Point, r: Point| (q[0] - p[0]) * (r[2] - p[2]) - (r[0] - p[0]) * (q[2] - p[2]);
    let shares = [area(at, b, c), area(a, at, c), area(a, b, at)].map(|part| part / area(a, b, c));
    let height = shares[0] * a[1] + shares[1] * b[1] + shares[2] * c[1];
    shares.iter().all(|&share| share > -1e-6) && (height - at[1]).abs() < 1e-4
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_samples_lie_on_baked_meshes_and_no_path_is_longer_than_detours() {
    for name in ["dungeon", "undulating", "car-park"] {
        let read = |extension| fs::read_to_string(corpus(&format!("navmesh/{name}.{extension}"))).unwrap();
        let (app, triangles) = (TestApp::start(), triangles_of(&read("obj")));
        app.request("POST", "/import?format=obj").body(read("obj")).send().expect(200);
        for options in ["", "&margin=0.4", "&min_distance=0.5"] {
            let drawn = points(&app.get(&format!("/zones/navmesh/sample?n=2000&seed=a{options}")).expect(200));
            assert!(drawn.len() > 1000);
            for at in drawn {
                assert!(triangles.iter().any(|triangle| lies_on(at, triangle)), "{name}{options}: {at:?}");
            }
        }
        let rows = Vec::from_iter(read("csv").lines().skip(1).map(|line| numbers(line.split(','))));
        let asked = Vec::from_iter(rows.iter().map(|row| [[row[0], row[1], row[2]], [row[3], row[4], row[5]]]));
        let paths = trips(&app, "/zones/navmesh/path", &asked, json!({}));
        assert_eq!(paths.len(), 500);
        for ((path, row), trip) in paths.iter().zip(&rows).zip(&asked) {
            // The files have six digits.
            let rounding = 1e-5 * row.iter().fold(100.0, |most: f64, it| most.max(it.abs()));
            assert!(path["found"] == true && number(&path["length"]) <= row[6] + rounding, "{name} {row:?}: {path}");
            assert!(distance(*points(path).last().unwrap(), trip[1]) < 0.5, "{name} {row:?}: {path}");
        }
    }
}
