//! Whole levels from open-source games. Samples of `walkable` are judged by readers that share no code with the product.

mod editors;
mod godot;
mod unity;

use super::corpus::corpus;
use super::*;

/// A ring in the level's plane, with its range of heights.
struct Obstacle {
    ring: Vec<[f64; 2]>,
    /// Least x and y, then greatest.
    bounds: [f64; 4],
    heights: [f64; 2],
}

impl Obstacle {
    fn new(ring: Vec<[f64; 2]>) -> Self {
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| ring.iter().map(|it| it[axis]).reduce(pick).unwrap();
        let bounds = [extreme(0, f64::min), extreme(1, f64::min), extreme(0, f64::max), extreme(1, f64::max)];
        Self { ring, bounds, heights: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    /// By the crossing number. A point with no height is judged by the shadow.
    fn holds(&self, [x, y]: [f64; 2], height: Option<f64>) -> bool {
        if x < self.bounds[0] || x > self.bounds[2] || y < self.bounds[1] || y > self.bounds[3] {
            return false;
        }
        // A sample is at a character's feet, so it is judged at the knees.
        let is_level = height.is_none_or(|height| (self.heights[0]..self.heights[1]).contains(&(height + 0.5)));
        let sides = self.ring.iter().zip(self.ring.iter().cycle().skip(1));
        let crossed =
            sides.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]));
        is_level && crossed.count() % 2 == 1
    }
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Vec<[f64; 2]> {
    vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
}

/// Its corners are among those of the product's 128, so it lies inside that.
fn circle(radius: f64) -> Vec<[f64; 2]> {
    (0..32)
        .map(|side| (f64::from(side) * PI / 16.0).sin_cos())
        .map(|(sin, cos)| [cos * radius * 0.999, sin * radius * 0.999])
        .collect()
}

/// `counts` are of all zones, of those tagged `solid`, and of the obstacles that the separate reading finds.
fn check(path: &str, read: fn(&Path) -> Vec<Obstacle>, margin: f64, counts: [usize; 3]) {
    let (app, path) = (TestApp::start(), corpus(&format!("games/{path}")));
    import(&app, &path, &["--walkable"]).unwrap();
    let obstacles = read(&path);
    let hits = |zone: &str| {
        let reply = app.get(&format!("/zones/{zone}/sample?n=10000&seed=games")).expect(200);
        assert_eq!(reply["points"].as_array().unwrap().len(), 10_000);
        let is_blocked = |point: &&Value| {
            let [x, y, z] = ["x", "y", "z"].map(|axis| point[axis].as_f64());
            let (place, height) = z.map_or_else(|| ([x.unwrap(), y.unwrap()], None), |z| ([x.unwrap(), z], y));
            obstacles.iter().any(|obstacle| obstacle.holds(place, height))
        };
        reply["points"].as_array().unwrap().iter().filter(is_blocked).count()
    };
    let (in_walkable, in_extent) = (hits("walkable"), hits("walkable-extent"));
    println!("{}: {in_walkable} of walkable's samples are blocked, and {in_extent} of the extent's", path.display());
    assert_eq!(in_walkable, 0);
    // The judge can fail, and nothing but the obstacles is left out: the extent loses what the judge finds in it.
    let area = |id| zone(&app, id)["area"].as_f64().unwrap();
    let expected = 10_000.0 * (1.0 - area("walkable") / area("walkable-extent"));
    assert!(
        in_extent > 0 && (in_extent as f64 - expected).abs() < 4.0 * expected.sqrt(),
        "{in_extent}, not {expected}"
    );

    let solid = app.get("/zones?tag=solid").expect(200)["zones"].as_array().unwrap().len();
    assert_eq!([stored_ids(&app).len(), solid, obstacles.len()], counts);
    assert_eq!(app.get(&format!("/zones/walkable/sample?n=100&margin={margin}")).expect(200)["complete"], true);
    assert!(import(&app, &path, &["--walkable"]).unwrap().contains("(0 new, 0 changed), 0 deleted"));
    let copy = TestApp::start();
    upload(&copy, "", exported(&app)).expect(200);
    assert!(exported(&copy) == exported(&app));
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_tiny_mmo() {
    check("tiny-mmo/source/common/gameplay/maps/maps/hub.tscn", godot::obstacles, 8.0, [48, 8, 1537]);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_tiny_mmo_overworld() {
    check("tiny-mmo/source/common/gameplay/maps/maps/overworld.tscn", godot::obstacles, 8.0, [89, 19, 3370]);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_kailius() {
    check("kailius/Assets/Scenes/Scene_1.unity", unity::obstacles, 8.0, [58, 3, 313]);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_mirror() {
    let scene = "mirror/Assets/Mirror/Examples/AdditiveScenes/Scenes/MirrorAdditiveScenesMain.unity";
    check(scene, unity::obstacles, 8.0, [12, 10, 13]);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_reldens() {
    check("reldens/reldens-forest.json", editors::tiled_obstacles, 8.0, [7, 5, 303]);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_ldtk() {
    check("ldtk/Typical_TopDown_example.ldtk", editors::ldtk_obstacles, 8.0, [26, 3, 363]);
}

/// The navigation of these levels is in binary resources, which are not in this folder of the corpus.
#[test]
#[ignore = "needs the corpus"]
fn corpus_levels_without_their_navigation() {
    for path in ["games/godot-3d-navigation/navmesh.tscn", "games/third-person/Main.tscn"] {
        let failure = import(&TestApp::start(), &corpus(path), &["--walkable"]);
        assert!(failure.unwrap_err().contains("navmesh.res, which is not at"));
    }
}
