//! Asks the engine every kind of question, and gives a line for each kind: its name, and a hash of its answers.
//!
//! The answers are hashed as `Debug` prints them, which tells any two doubles apart, 0 and -0 included. The questions
//! are made with exact arithmetic, and many lie on whole numbers, where ties and signed zeros are.

use std::fmt::{Debug, Write};
use std::sync::Arc;

use zonekeeper::geometry::{Bounds, Point, Region};
use zonekeeper::*;

const LEVELS: [(&str, &str); 12] = [
    ("GeoJSON", include_str!("../../cases/files/geojson-null-geometry-and-z.geojson")),
    ("Godot", include_str!("../../cases/files/godot-polygon-parent-transform.tscn")),
    ("isometric Tiled", include_str!("../../cases/files/tiled-isometric-objects.tmx")),
    ("Tiled", include_str!("../../cases/files/tiled-object-offset-rotation.tmx")),
    ("Unity", include_str!("../../cases/files/unity-collider-offset-scale.prefab")),
    ("Godot tiles", include_str!("../../levels/godot4/tiles.tscn")),
    ("Godot in 3D", include_str!("../../levels/godot3/solids.tscn")),
    ("Unity in 3D", include_str!("../../levels/unity/Assets/Scenes/Arena.unity")),
    ("Unity composites", include_str!("../../levels/unity/Assets/Scenes/Cave.unity")),
    ("LDtk", include_str!("../../levels/ldtk/keep.ldtk")),
    ("CSV", include_str!("../../levels/csv/fields.csv")),
    ("WKT", "MULTIPOLYGON Z (((0 0 1, 9.1 0 2, 3 7.7 3, 0 0 1)), ((2 2 0, 12 2 0, 12 4 0, 2 2 0)))"),
];

/// Every answer. None may depend on the CPU, the width of a pointer, or the order of a hash map.
pub fn answers() -> Result<String> {
    let mut sheet = Sheet::default();
    let atlas = farm()?;
    zones(&mut sheet, &atlas)?;
    worlds(&mut sheet, &atlas)?;
    for (name, spec) in [
        ("meadow", AreaSpec::zone("meadow")),
        ("meadow less solids", AreaSpec::zone("meadow").exclude_tag(["solid"]).exclude(["pond"])),
        ("meadow less solids and a margin", AreaSpec::zone("meadow").exclude_tag(["solid"]).margin(0.7)),
        ("hill", AreaSpec::zone("hill").margin(0.25)),
        ("all land", AreaSpec::tagged(["land"]).exclude(["pond"])),
        ("composed", AreaSpec::zone("lawn")),
    ] {
        let area = atlas.area("default", spec)?;
        sheet.record(&format!("mesh: {name}"), [mesh(&*area.region(&mut Budget::unlimited())?)]);
        for precision in [Precision::F64, Precision::F32] {
            let name = format!("{name}, {precision:?}");
            sampling(&mut sheet, &name, &area, precision)?;
            movement(&mut sheet, &name, &area, precision)?;
        }
    }
    options(&mut sheet, &atlas)?;
    files(&mut sheet, &atlas)?;
    floors(&mut sheet)?;
    Ok(sheet.0)
}

#[derive(Default)]
struct Sheet(String);

impl Sheet {
    /// Adds a line with the number of `answers`, and their FNV-1a hash.
    fn record(&mut self, name: &str, answers: impl IntoIterator<Item = impl Debug>) {
        let (mut count, mut hash) = (0, 0xcbf2_9ce4_8422_2325_u64);
        for answer in answers {
            count += 1;
            for byte in format!("{answer:?};").bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        assert!(count > 0, "{name} has no answers");
        writeln!(self.0, "{hash:016x} {count:5} {name}").unwrap();
    }
}

/// `count` points within 30 of the origin. Every third is on whole numbers.
fn points(count: usize, seed: u64) -> Vec<[f64; 2]> {
    let mut state = seed;
    let mut coordinate = || {
        // Knuth's MMIX generator.
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 53) as f64 * 60.0 - 30.0
    };
    let point = |index| [coordinate(), coordinate()].map(|at| if index % 3 == 0 { at.trunc() } else { at });
    (0..count).map(point).collect()
}

fn farm() -> Result<Atlas> {
    let drawn = [
        r#"{"id": "meadow", "tags": ["land"], "height": {"min": -0.0, "max": 9},
            "polygon": [[-28, -27], [0, -31.5], [29, -25], [31.3, 0], [27, 29], [0, 22], [-30, 30], [-24.1, -0.0]]}"#,
        r#"{"id": "pond", "priority": 2, "polygon": [[-0.0, 0], [10, 0], [10, 10], [0, 10]],
            "holes": [[[4, 4], [6, 4], [6, 6], [4, 6]]]}"#,
        r#"{"id": "hill", "tags": ["land"], "transform": {"position": [3, 1], "rotation": 17.3, "scale": -1.1},
            "polygon": [[-25, -25, 0], [0, -28, 9], [25, -25, 0], [6, 0, 2], [25, 25, 0], [0, 27, 8.5], [-25, 25, -3]]}"#,
        r#"{"id": "barn", "tags": ["solid"], "rect": {"min": [0, 0], "max": [12, 5]}, "height": {"min": 0, "max": 4},
            "transform": {"position": [-20, 8], "rotation": 30}}"#,
        r###"{"id": "cave", "tiles": {"size": 3.1, "rows": ["##.#", "#..#", "#1#."]}, "transform": {"rotation": 60}}"###,
        r#"{"id": "lawn", "weld": 0.1,
            "compose": [{"add": "meadow"}, {"subtract_tag": "solid"}, {"intersect": "hill"}, {"add": "cave"}]}"#,
        r#"{"id": "far", "circle": {"radius": 90, "segments": 37}, "transform": {"position": [1e9, -3e12]}}"#,
        r#"{"id": "tiny", "polygon": [[0, 0], [3e-130, 1e-130], [1e-130, 2e-130]]}"#,
    ];
    let mut definitions = drawn.into_iter().map(str::parse).collect::<Result<Vec<Definition>>>()?;
    definitions.push(Definition::polygon("tangle", points(25, 1))?);
    for (index, center) in points(8, 2).into_iter().enumerate() {
        definitions.push(Definition::circle(&format!("tree-{index}"), center, 1.5)?.with_tags(["solid"]));
    }
    // Enough for the index to have two levels. Those in the first row are obstacles too, and make paths of equal length.
    for index in 0..100 {
        let [x, y] = [index % 10, index / 10].map(|step| f64::from(5 * step - 25));
        let plot = Definition::rect(&format!("plot-{index}"), [x, y], [x + 2.0, y + 2.0])?;
        definitions.push(plot.with_tags((index < 10).then_some("solid")));
    }
    Atlas::new().apply(definitions.into_iter().map(|definition| Change::put("default", definition)))
}

fn ids(zones: &[&Arc<Zone>]) -> Vec<String> {
    zones.iter().map(|zone| zone.id().to_string()).collect()
}

fn mesh(region: &Region) -> String {
    let Bounds { min, max } = region.bounds();
    format!("{:?}", (region.outline().vertices(), region.triangles(), region.area(), min, max))
}

fn geometry(zone: &Arc<Zone>) -> String {
    format!("{} {}", zone.id(), mesh(zone.region()))
}

fn zones(sheet: &mut Sheet, atlas: &Atlas) -> Result<()> {
    sheet.record("compile", atlas.worlds().flat_map(World::zones).map(geometry));
    let tangle = atlas.zone("default", "tangle")?.region();
    let asked: Vec<Point> = points(500, 3).into_iter().map(|[x, y]| Point::new(x, y)).collect();
    let mut inside = vec![false; asked.len()];
    tangle.contains_all(&asked, &mut inside);
    sheet.record("contains, in a batch", inside);
    sheet.record("contains, on vertices", tangle.outline().vertices().iter().map(|&point| tangle.locate(point)));
    sheet.record("contains, by angles", asked[..50].iter().map(|&point| tangle.angle_sum(point)));
    for id in ["far", "tiny", "tangle"] {
        sheet.record(&format!("sample {id}"), atlas.area("default", AreaSpec::zone(id))?.sample(200, "golden")?);
    }

    let changed = atlas.apply([
        Change::copy_world("match", "default"),
        Change::move_to("match", "barn", [0.1, 0.7]),
        Change::patch("match", "tangle", r#"{"transform": {"rotation": 200.5, "scale": [0.3, 2]}}"#),
        Change::delete_tagged("match", "land"),
        Change::delete("match", "pond"),
    ])?;
    sheet.record("change a copy", changed.world("match").into_iter().flat_map(World::zones).map(geometry));
    Ok(())
}

fn worlds(sheet: &mut Sheet, atlas: &Atlas) -> Result<()> {
    let (world, budget) = (atlas.world("default").unwrap(), &mut Budget::unlimited());
    sheet.record("locate", world.locate_all(points(500, 4), &LocateOptions::default(), budget)?.iter().map(ids));

    let mut options = TransitionOptions::default();
    options.exit_margin = 0.5;
    let steps = points(150, 5).into_iter().zip(points(150, 6));
    let moves = steps.map(|([x, y], [to_x, to_y])| Move::new([x, y, 1.0], [to_x, to_y, to_x / 4.0]));
    let transitions = world.transitions(moves, &options, budget)?;
    let lists =
        |moved: &Transition| [&moved.zones, &moved.entered, &moved.left, &moved.crossed].map(|zones| ids(zones));
    sheet.record("transitions", transitions.iter().map(lists));

    let shapes = points(30, 10).into_iter().zip(points(30, 11)).flat_map(|(at @ [x, y], other)| {
        [
            OverlapShape::circle(at, 3.0),
            OverlapShape::sector(at, 9.0, 15.0 * other[0], 90.0),
            OverlapShape::segment(at, other, 1.0),
            OverlapShape::rect(at, [x + 3.0, y + 5.0]).height(Some(4.0), None),
            OverlapShape::polygon([at, other, [x + 0.5, 31.0]]),
        ]
    });
    let touched = world.overlap_all(&Vec::from_iter(shapes), &LocateOptions::default(), budget)?;
    sheet.record("overlap", touched.iter().map(ids));

    let mut options = NearbyOptions::default();
    options.limit = Some(8);
    let nearby = world.nearby_all(points(100, 12), &options, budget)?;
    sheet.record("nearby", nearby.iter().flatten().map(|near| (near.zone.id().as_str(), near.distance, near.point)));
    Ok(())
}

fn sampling(sheet: &mut Sheet, name: &str, area: &Area, precision: Precision) -> Result<()> {
    let options = |count| SampleOptions::new(count, "golden").precision(precision);
    let discs = points(6, 7).into_iter().map(|center| Avoid::disc(center, 6.0));
    for (kind, options) in [
        ("sample", options(300)),
        ("sample near and away", options(40).near([0, 0], 20.0).avoid(discs)),
        ("sample until full", options(200).min_distance(12.0)),
    ] {
        sheet.record(&format!("{kind}: {name}"), area.sample_with(&options, &mut Budget::unlimited())?.points());
    }
    Ok(())
}

fn movement(sheet: &mut Sheet, name: &str, area: &Area, precision: Precision) -> Result<()> {
    let budget = &mut Budget::unlimited();
    let mut mover = area.mover(&MoveOptions::default().precision(precision).snap(100.0), budget)?;
    let way = |path: Path| (path.found, path.points, path.length);
    let (mut inside, mut nearest, mut rays, mut paths, mut walks) = (vec![], vec![], vec![], vec![], vec![]);
    for (index, (from, to)) in (0..).zip(points(24, 8).into_iter().zip(points(24, 9))) {
        inside.push(area.contains(from)?);
        let near = mover.nearest(from, budget)?;
        nearest.push((near.point, near.distance, near.inside, near.boundary_distance));
        let ray = mover.raycast(near.point, to, budget)?;
        rays.push((ray.hit, ray.point, ray.normal, ray.fraction));
        let goal = mover.nearest(to, budget)?.point;
        paths.push(way(mover.path(near.point, goal, budget)?));
        let radius = (index % 2 == 0).then_some(8.0);
        walks.push(way(mover.wander(near.point, radius, Seed::from_text("golden"), index, budget)?));
    }
    sheet.record(&format!("contains: {name}"), inside);
    sheet.record(&format!("nearest: {name}"), nearest);
    sheet.record(&format!("raycast: {name}"), rays);
    sheet.record(&format!("path: {name}"), paths);
    sheet.record(&format!("wander: {name}"), walks);
    Ok(())
}

/// Obstacles, weights and heights, which take other ways through the engine.
fn options(sheet: &mut Sheet, atlas: &Atlas) -> Result<()> {
    let budget = &mut Budget::unlimited();
    let meadow = AreaSpec::zone("meadow").margin(0.5);
    let obstacles = [Avoid::zone("barn"), Avoid::zone("pond"), Avoid::disc([-10, -10], 5.0)];

    let weighted =
        atlas.area("default", meadow.clone().weights([Weight::zone("cave", 0.0), Weight::tag("solid", 9.5)]))?;
    let plain = SampleOptions::new(100, "golden");
    for (kind, options) in [
        ("by weight", plain.clone()),
        ("by weight, spaced, around obstacles", plain.clone().min_distance(3.0).avoid(obstacles.clone())),
        ("at any height", plain.uniform_height()),
    ] {
        sheet.record(&format!("sample {kind}"), weighted.sample_with(&options, budget)?.points());
    }

    let area = atlas.area("default", meadow)?;
    let around = MoveOptions::default().snap(100.0).avoid(obstacles).partial(true);
    let (mut flyer, mut fish) = (
        area.mover(&around.clone().height(HeightMode::Keep), budget)?,
        area.mover(&around.height(HeightMode::Uniform), budget)?,
    );
    let (mut rays, mut paths, mut walks) = (vec![], vec![], vec![]);
    for (index, (from, [x, y])) in (0..).zip(points(24, 13).into_iter().zip(points(24, 14))) {
        let (from, to) = (flyer.nearest([from[0], from[1], 3.0], budget)?.point, [x, y, y / 2.0]);
        let ray = flyer.raycast(from, to, budget)?;
        rays.push((ray.hit, ray.point, ray.normal, ray.fraction));
        let path = flyer.path(from, to, budget)?;
        paths.push((path.found, path.points, path.length, path.start_moved, path.goal_moved));
        walks.push(fish.wander(from, Some(15.0), Seed::from_text("golden"), index, budget)?.points);
    }
    sheet.record("raycast around obstacles, at a height", rays);
    sheet.record("path around obstacles, at a height", paths);
    sheet.record("wander around obstacles, to any height", walks);

    let mut leashed = area.mover(&MoveOptions::default().max_length(12.0), budget)?;
    let walks_from = points(24, 17).into_iter().map(|it| Ok(area.nearest(it)?.point)).collect::<Result<Vec<_>>>()?;
    let mut walks = vec![];
    for (index, &from) in (0..).zip(&walks_from) {
        walks.push(leashed.wander(from, None, Seed::from_text("golden"), index, budget)?.points);
    }
    sheet.record("wander on a leash", walks);

    let portal = Change::put("default", Definition::link("portal", walks_from[0], walks_from[1])?);
    let costs = [Cost::zone("pond", 4.0), Cost::zone("cave", 0.3)];
    let priced = atlas.apply([portal])?.area("default", AreaSpec::zone("meadow").margin(0.5).costs(costs))?;
    let (mut mover, mut paths) = (priced.mover(&MoveOptions::default().links(), budget)?, vec![]);
    for ends in walks_from.windows(2) {
        let path = mover.path(ends[0], ends[1], budget)?;
        paths.push((path.points, path.cost, path.links.len()));
    }
    sheet.record("path with links and costs", paths);
    Ok(())
}

fn files(sheet: &mut Sheet, atlas: &Atlas) -> Result<()> {
    for (format, level) in LEVELS {
        let (imported, _) = Atlas::new().import(level, &ImportOptions::default(), &mut Budget::unlimited())?;
        sheet.record(&format!("import {format}"), imported.worlds().flat_map(World::zones).map(geometry));
    }
    let mut options = ExportOptions::default();
    for format in [ExportFormat::Zones, ExportFormat::Geojson] {
        options.format = format;
        let file = atlas.export(&options)?;
        sheet.record(&format!("export {format:?}"), String::from_utf8_lossy(&file).lines());
    }
    let loaded = Atlas::load(atlas.export(&ExportOptions::default())?)?;
    sheet.record("load", loaded.worlds().flat_map(World::zones).map(geometry));
    Ok(())
}

/// A square ramp that winds twice round a well, turned so that its coordinates are rounded.
fn floors(sheet: &mut Sheet) -> Result<()> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let rung = |turn: u32| {
        let [x, y] = corners[turn as usize % 4];
        [7.0, 27.0].map(|reach| [reach * x, reach * y, 1.5 * f64::from(turn)])
    };
    let vertices = Vec::from_iter((0..=8).flat_map(rung));
    let triangles = Vec::from_iter((0..8).flat_map(|turn| [0, 1, 3, 0, 3, 2].map(|corner| 2 * turn + corner)));
    let mesh = format!(r#"{{"vertices": {vertices:?}, "triangles": {triangles:?}}}"#);
    let ramp = format!(r#"{{"id": "ramp", "mesh": {mesh}, "transform": {{"rotation": 11}}}}"#);
    let barrel = r#"{"id": "barrel", "rect": {"min": [10, -4], "max": [18, 4]}, "height": {"min": 0, "max": 4}}"#;
    let atlas = Atlas::new().apply([Change::put("default", ramp.parse()?), Change::put("default", barrel.parse()?)])?;
    let budget = &mut Budget::unlimited();
    for (name, spec) in [
        ("floors", AreaSpec::zone("ramp")),
        ("floors less a barrel and a margin", AreaSpec::zone("ramp").exclude(["barrel"]).margin(0.7)),
    ] {
        let area = atlas.area("default", spec)?;
        for precision in [Precision::F64, Precision::F32] {
            let name = format!("{name}, {precision:?}");
            sampling(sheet, &name, &area, precision)?;
            let mut mover = area.mover(&MoveOptions::default().precision(precision).snap(100.0), budget)?;
            let (mut rays, mut paths, mut walks) = (vec![], vec![], vec![]);
            for (index, ([x, y], [to_x, to_y])) in (0..).zip(points(24, 15).into_iter().zip(points(24, 16))) {
                let from = mover.nearest([x, y, to_x / 5.0 + 6.0], budget)?.point;
                let goal = mover.nearest([to_x, to_y, x / 5.0 + 6.0], budget)?.point;
                let ray = mover.raycast(from, goal, budget)?;
                rays.push((ray.hit, ray.point, ray.normal, ray.fraction));
                let path = mover.path(from, goal, budget)?;
                paths.push((path.found, path.points, path.length));
                walks.push(mover.wander(from, Some(20.0), Seed::from_text("golden"), index, budget)?.points);
            }
            sheet.record(&format!("raycast: {name}"), rays);
            sheet.record(&format!("path: {name}"), paths);
            sheet.record(&format!("wander: {name}"), walks);
        }
    }
    Ok(())
}
