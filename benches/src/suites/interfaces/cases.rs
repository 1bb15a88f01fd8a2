//! The requests that go to every interface, each with the same work as calls to the Rust library.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zonekeeper::{
    AreaCache, AreaSpec, Atlas, Budget, Change, Cost, Definition, ExportOptions, ImportOptions, LocateOptions, Move,
    MoveOptions, Mover, NearbyOptions, OverlapShape, SampleOptions, Seed, TransitionOptions, Weight, World,
};

use super::level::{self, Level};
use crate::harness::shapes::{self, Random};

const MARGIN: f64 = 0.25;

/// Of the circles of `overlap`. The other programs have the same.
const RADIUS: f64 = 10.0;

type Pair = [f64; 2];

/// Does a case's work on its points, and counts what [`Case::counted`] names.
type Library = Box<dyn Fn(&Atlas, &[Pair]) -> Result<usize>>;

pub struct Case {
    pub name: &'static str,
    /// The last part of its path, by which the other programs choose their call.
    pub route: &'static str,
    /// The zone that it is about, if any.
    zone: &'static str,
    pub method: &'static str,
    /// Of its points, queries or zones.
    pub count: usize,
    /// Each of its points, or the two ends of each step.
    pub points: Vec<Pair>,
    /// The body, less the points.
    options: Value,
    pub body: String,
    /// The fields of the reply, such as `results.zones`, that lead to what every interface must count alike.
    counted: &'static str,
    pub library: Library,
}

/// Writes come last, since they change the answers.
#[rustfmt::skip]
pub fn all(level: &Level, atlas: &Atlas) -> Result<Vec<Case>> {
    let (many, some, few) = (level.points, level.points / 10, level.points.div_ceil(100));
    let mut random = Random(12);
    let anywhere = Vec::from_iter((0..many).map(|_| level::place(&mut random)).map(|point| [point.x, point.y]));
    let steps = Vec::from_iter(anywhere.iter().flat_map(|&[x, y]| [[x, y], [x + 2.0, y - 1.0]]));
    let open = atlas.area("default", AreaSpec::zone("open").margin(MARGIN))?.sample(2 * some, "ends")?;
    let ends = Vec::from_iter(open.iter().map(|end| end.to_array()).map(|[x, y, _]| [x, y]));
    let (trips, shore) = (&ends[..2 * few], Vec::from_iter(level.shore.iter().map(|point| [point.x, point.y])));
    let (ground, plain, none) = (AreaSpec::zone("ground"), MoveOptions::default(), json!({}));
    let (file, ring) = (level.file.clone(), json!({"id": "shore", "polygon": shapes::to_json(&level.shore)}).to_string());
    let (moved, shift) = (level.zones / 2, r#"{"transform":{"position":[0.25,0]}}"#);

    let path = |mover: &mut Mover, _, ends: &[Pair]| Ok(mover.path(ends[0], ends[1], &mut budget())?.points.len());
    let rows: Vec<(_, _, _, _, &[Pair], _, _, Library)> = vec![
        ("contains", "contains", "ground", many, &anywhere, none.clone(), "inside", Box::new(|atlas, points| {
            let (region, mut inside) = (atlas.zone("default", "ground")?.region(), vec![false; points.len()]);
            region.contains_all(&Vec::from_iter(points.iter().map(|&[x, y]| zonekeeper::geometry::Point::new(x, y))), &mut inside);
            Ok(inside.into_iter().filter(|&inside| inside).count())
        })),
        ("sample", "sample", "ground", many, &[], json!({"seed": "a"}), "points",
            sampling(ground.clone(), SampleOptions::new(many, "a"))),
        ("spaced sample", "sample", "open", some, &[], json!({"seed": "a", "margin": MARGIN, "min_distance": 2}), "points",
            sampling(AreaSpec::zone("open").margin(MARGIN), SampleOptions::new(some, "a").min_distance(2.0))),
        ("weighted sample", "sample", "ground", many, &[], json!({"seed": "a", "weights": [{"tag": "swamp", "weight": 5}]}), "points",
            sampling(ground.clone().weights([Weight::tag("swamp", 5.0)]), SampleOptions::new(many, "a"))),
        ("locate", "locate", "", many, &anywhere, none.clone(), "results.zones", Box::new(|atlas, points| {
            Ok(world(atlas)?.locate_all(points.iter().copied(), &LocateOptions::default(), &mut budget())?.items().len())
        })),
        ("transitions", "transitions", "", many, &steps, none.clone(), "results.entered", Box::new(|atlas, ends| {
            let moves = ends.chunks(2).map(|ends| Move::new(ends[0], ends[1]));
            let changes = world(atlas)?.transitions(moves, &TransitionOptions::default(), &mut budget())?;
            Ok(changes.iter().map(|change| change.entered.len()).sum())
        })),
        ("overlap", "overlap", "", some, &anywhere[..some], none.clone(), "results.zones", Box::new(|atlas, centers| {
            let circles = Vec::from_iter(centers.iter().map(|&center| OverlapShape::circle(center, RADIUS)));
            Ok(world(atlas)?.overlap_all(&circles, &LocateOptions::default(), &mut budget())?.items().len())
        })),
        ("nearby", "nearby", "", some, &anywhere[..some], json!({"tag": ["rock"]}), "results.zones", Box::new(|atlas, points| {
            let mut options = NearbyOptions::default();
            options.tags.push("rock".into());
            Ok(world(atlas)?.nearby_all(points.iter().copied(), &options, &mut budget())?.items().len())
        })),
        ("nearest", "nearest", "ground", some, &anywhere[..some], none.clone(), "results.inside",
            moving(ground.clone(), plain.clone(), 1, |mover, _, at| Ok(mover.nearest(at[0], &mut budget())?.inside.into()))),
        ("raycast", "raycast", "ground", some, &ends, none.clone(), "results.hit",
            moving(ground.clone(), plain.clone(), 2, |mover, _, ends| Ok(mover.raycast(ends[0], ends[1], &mut budget())?.hit.into()))),
        ("path", "path", "ground", few, trips, none.clone(), "results.points", moving(ground.clone(), plain.clone(), 2, path)),
        ("path with a margin", "path", "open", few, trips, json!({"margin": MARGIN}), "results.points",
            moving(AreaSpec::zone("open").margin(MARGIN), plain.clone(), 2, path)),
        ("path with links", "path", "ground", few, trips, json!({"links": true}), "results.points",
            moving(ground.clone(), plain.clone().links(), 2, path)),
        ("path with costs", "path", "ground", few, trips, json!({"costs": [{"tag": "swamp", "cost": 5}]}), "results.points",
            moving(ground.clone().costs([Cost::tag("swamp", 5.0)]), plain.clone(), 2, path)),
        ("path on a mesh", "path", "hills", few, trips, none.clone(), "results.points", moving(AreaSpec::zone("hills"), plain.clone(), 2, path)),
        ("wander", "wander", "ground", few, &ends[..few], json!({"seed": "a", "radius": 50}), "results.points",
            moving(ground, plain, 1, |mover, index, at| {
                Ok(mover.wander(at[0], Some(50.0), Seed::from_text("a"), index, &mut budget())?.points.len())
            })),
        ("batch", "batch", "ground", some, &anywhere[..some], none.clone(), "results.body.inside", Box::new(|atlas, points| {
            points.iter().map(|&point| Ok(usize::from(atlas.area("default", AreaSpec::zone("ground"))?.contains(point)?))).sum()
        })),
        ("mesh", "mesh", "ground", 1, &[], none.clone(), "triangles", Box::new(|atlas, _| {
            Ok(std::hint::black_box(atlas.zone("default", "ground")?.region().triangles().to_vec()).as_flattened().len())
        })),
        ("list", "zones", "", level.zones / 10, &[], json!({"tag": ["rock"]}), "zones", Box::new(|atlas, _| {
            Ok(world(atlas)?.zones().filter(|zone| zone.tags() == ["rock"]).count())
        })),
        ("export", "export", "", level.zones, &[], none.clone(), "zones", Box::new(|atlas, _| {
            atlas.export(&ExportOptions::default())?;
            Ok(world(atlas)?.len())
        })),
        ("changes", "changes", "", level.zones, &[], none.clone(), "put", Box::new(|atlas, _| {
            atlas.export(&ExportOptions::default())?;
            Ok(world(atlas)?.len())
        })),
        ("import", "import", "", level.zones, &[], none.clone(), "zones", Box::new(move |atlas, _| {
            Ok(world(&atlas.import(&file, &ImportOptions::default(), &mut budget())?.0)?.len())
        })),
        ("copy a world", "worlds", "", level.zones, &[], none.clone(), "zone_count", Box::new(|atlas, _| {
            Ok(atlas.apply([Change::copy_world("match", "default")])?.world("match").context("no copy")?.len())
        })),
        ("put", "put", "shore", 1, &shore, none.clone(), "triangle_count", Box::new(move |atlas, _| {
            let after = atlas.apply([Change::put("default", ring.parse::<Definition>()?)])?;
            Ok(after.zone("default", "shore")?.region().triangles().len())
        })),
        ("patch", "patch", "", moved, &[], none, "changed", Box::new(move |atlas, _| {
            atlas.apply((0..moved).map(|at| Change::patch("default", &format!("zone-{at}"), shift)))?;
            Ok(moved)
        })),
    ];
    let case = |(name, route, zone, count, points, options, counted, library): (_, _, _, _, &[Pair], _, _, _)| {
        let (method, body) = request(route, count, points, &options, level);
        Case { name, route, zone, method, count, points: points.to_vec(), options, body, counted, library }
    };
    Ok(rows.into_iter().map(case).collect())
}

fn budget() -> Budget {
    Budget::unlimited()
}

fn world(atlas: &Atlas) -> Result<&World> {
    atlas.world("default").context("no world")
}

fn sampling(spec: AreaSpec, options: SampleOptions) -> Library {
    let cache = AreaCache::new(usize::MAX);
    Box::new(move |atlas, _| {
        Ok(atlas.area("default", spec.clone())?.cached_in(&cache).sample_with(&options, &mut budget())?.points().len())
    })
}

/// `ask` is given each query's number and its points.
fn moving(
    spec: AreaSpec,
    options: MoveOptions,
    points_each: usize,
    ask: fn(&mut Mover, u64, &[Pair]) -> Result<usize>,
) -> Library {
    let cache = AreaCache::new(usize::MAX);
    Box::new(move |atlas, points| {
        let area = atlas.area("default", spec.clone())?.cached_in(&cache);
        let mut mover = area.mover(&options, &mut budget())?;
        (0..).zip(points.chunks(points_each)).map(|(index, points)| ask(&mut mover, index, points)).sum()
    })
}

/// The method and the body in JSON.
fn request(route: &str, count: usize, points: &[Pair], options: &Value, level: &Level) -> (&'static str, String) {
    let each = |item: &dyn Fn(&Pair) -> Value| Value::from_iter(points.iter().map(item));
    let steps = || Value::from_iter(points.chunks(2).map(|ends| json!({"from": ends[0], "to": ends[1]})));
    let shift = |at| json!({"id": format!("zone-{at}"), "transform": {"position": [0.25, 0]}});
    let (method, field, value) = match route {
        "contains" | "locate" | "nearby" => ("POST", "points", json!(points)),
        "sample" => ("POST", "n", json!(count)),
        "transitions" => ("POST", "moves", steps()),
        "overlap" => ("POST", "shapes", each(&|center| json!({"circle": {"center": center, "radius": RADIUS}}))),
        "nearest" | "wander" => ("POST", "queries", each(&|point| json!({"point": point}))),
        "raycast" | "path" => ("POST", "queries", steps()),
        "batch" => ("POST", "requests", each(&|[x, y]| json!({"url": format!("/zones/ground/contains?x={x}&y={y}")}))),
        "import" => return ("POST", level.file.clone()),
        "worlds" => ("PUT", "copy_of", json!("default")),
        "put" => ("PUT", "polygon", json!(points)),
        "patch" => ("PATCH", "zones", (0..count).map(shift).collect()),
        _ => return ("GET", String::new()),
    };
    let mut body = options.clone();
    body[field] = value;
    (method, body.to_string())
}

impl Case {
    pub fn target(&self) -> String {
        match (self.route, self.zone) {
            ("zones", _) => "/zones?tag=rock".into(),
            ("worlds", _) => "/worlds/match".into(),
            ("patch", _) => "/zones".into(),
            ("put", zone) => format!("/zones/{zone}"),
            (route @ "batch", _) | (route, "") => format!("/{route}"),
            (route, zone) => format!("/zones/{zone}/{route}"),
        }
    }

    /// The target and the body of its packed form, if it has one.
    pub fn packed(&self) -> Option<(String, Vec<u8>)> {
        let target = format!("{}?format=binary", self.target());
        match self.route {
            "contains" | "locate" => Some((target, self.packed_points())),
            "sample" => Some((target, self.body.clone().into_bytes())),
            "transitions" => {
                let no_zones = vec![0xff; self.count * size_of::<u32>()];
                Some((format!("{target}&n={}", self.count), [self.packed_points(), no_zones].concat()))
            }
            _ => None,
        }
    }

    fn packed_points(&self) -> Vec<u8> {
        self.points.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
    }

    pub fn count_in(&self, reply: &Value) -> u64 {
        count(reply, &Vec::from_iter(self.counted.split('.')))
    }
}

/// Follows `fields` through any lists. There, a number counts as itself, and a list as its items that are not `false`.
fn count(value: &Value, fields: &[&str]) -> u64 {
    match (value, fields) {
        (Value::Array(items), []) => items.iter().filter(|&item| item != false).count() as u64,
        (Value::Array(items), _) => items.iter().map(|item| count(item, fields)).sum(),
        (_, [field, rest @ ..]) => count(&value[field], rest),
        _ => value.as_u64().unwrap_or(u64::from(value == true)),
    }
}

/// Writes `cases.tsv`, with a line for each, and for each the files `NAME.points`, of doubles, and `NAME.body`.
pub fn save(cases: &[Case], folder: &Path) -> Result<()> {
    let mut table = String::new();
    for case @ Case { name, route, zone, method, count, options, counted, .. } in cases {
        let zone = if zone.is_empty() { "-" } else { zone };
        table += &format!("{name}\t{route}\t{zone}\t{count}\t{options}\t{counted}\t{method}\t{}\n", case.target());
        std::fs::write(folder.join(format!("{name}.points")), case.packed_points())?;
        std::fs::write(folder.join(format!("{name}.body")), &case.body)?;
    }
    Ok(std::fs::write(folder.join("cases.tsv"), table)?)
}
