//! Navigation meshes with floors: queries against Detour, and the cost of writing a large one.

use std::collections::HashSet;
use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use zonekeeper::{Area, AreaSpec, Atlas, Budget, MoveOptions, SampleOptions};

use super::paths::{Round, each, peer_round};
use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::Random;
use crate::harness::{Report, Server, Target, median, memory};

/// With y up.
type Point = [f64; 3];
type Trip = [Point; 2];

const ROUNDS: usize = 5;
/// Samples and floors are so quick that each round asks for every trip's this often.
const REPEATS: usize = 20;

#[derive(Clone, Default)]
struct Mesh {
    vertices: Vec<Point>,
    triangles: Vec<[usize; 3]>,
}

fn read(name: &str) -> Result<(Mesh, Vec<Trip>)> {
    let corpus = std::env::var("ZONEKEEPER_CORPUS").context("set ZONEKEEPER_CORPUS to the folder of test data")?;
    let file = |extension| std::fs::read_to_string(format!("{corpus}/navmesh/{name}.{extension}"));
    let numbers = |row: &str| row.split([' ', ',']).map(str::parse).collect::<Result<Vec<f64>, _>>();
    let obj = file("obj")?;
    let rows =
        |kind| obj.lines().filter_map(|line| line.strip_prefix(kind)).map(numbers).collect::<Result<Vec<_>, _>>();
    let vertices = rows("v ")?.iter().map(|row| [row[0], row[1], row[2]]).collect();
    let triangles = rows("f ")?.iter().map(|row| [0, 1, 2].map(|corner| row[corner] as usize - 1)).collect();
    let trips = file("csv")?.lines().skip(1).map(numbers).collect::<Result<Vec<_>, _>>()?;
    let trips = trips.iter().map(|row| [[row[0], row[1], row[2]], [row[3], row[4], row[5]]]);
    Ok((Mesh { vertices, triangles }, trips.collect()))
}

/// Copies of a building in rows, with a street from each to the next along both axes.
struct Town {
    mesh: Mesh,
    /// How far each copy is from the first.
    plots: Vec<Point>,
}

impl Town {
    fn new(building: &Mesh, columns: usize, rows: usize) -> Result<Self> {
        let sides = building.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: HashSet<_> = sides.clone().collect();
        let lowest = building.vertices.iter().map(|vertex| vertex[1]).fold(f64::MAX, f64::min);
        let is_low = |&vertex: &usize| building.vertices[vertex][1] < lowest + 1.0;
        let outer = sides.filter(|&[from, to]| !all.contains(&[to, from]) && [from, to].iter().all(is_low));
        // The side of the ground floor that is furthest along an axis, forward or back.
        let door = |axis: usize, sign: f64| {
            let reach = |side: &[usize; 2]| side.iter().map(|&end| sign * building.vertices[end][axis]).sum::<f64>();
            outer.clone().max_by(|one, other| reach(one).total_cmp(&reach(other))).context("no ground floor")
        };
        let spacing = 2.0 * building.vertices.as_flattened().iter().fold(0.0, |most, at| at.abs().max(most)) + 10.0;
        let (count, mut town) = (building.vertices.len(), Self { mesh: Mesh::default(), plots: Vec::new() });
        for plot in 0..columns * rows {
            let (column, row) = (plot % columns, plot / columns);
            let offset = [spacing * column as f64, 0.0, spacing * row as f64];
            town.plots.push(offset);
            town.mesh.vertices.extend(building.vertices.iter().map(|&vertex| moved(vertex, offset)));
            town.mesh.triangles.extend(building.triangles.iter().map(|it| it.map(|vertex| plot * count + vertex)));
            for (axis, behind) in [(0, (column > 0).then(|| plot - 1)), (2, (row > 0).then(|| plot - columns))] {
                let Some(behind) = behind else { continue };
                let [a, b] = door(axis, 1.0)?.map(|vertex| behind * count + vertex);
                let [c, d] = door(axis, -1.0)?.map(|vertex| plot * count + vertex);
                town.mesh.triangles.extend([[b, a, d], [b, d, c]]);
            }
        }
        Ok(town)
    }
}

fn moved(point: Point, by: Point) -> Point {
    [0, 1, 2].map(|axis| point[axis] + by[axis])
}

impl Mesh {
    fn definition(&self) -> String {
        let mesh = json!({"vertices": self.vertices, "triangles": self.triangles.as_flattened()});
        let height = json!({"min": -1, "max": 1, "relative": true});
        json!({"id": "map", "plane": "xz", "mesh": mesh, "height": height}).to_string()
    }

    fn wavefront(&self) -> String {
        let vertices = self.vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        vertices.chain(self.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))).collect()
    }
}

pub fn against_detour(report: &mut Report) -> Result<()> {
    for name in ["dungeon", "undulating", "car-park"] {
        let (mesh, trips) = read(name)?;
        compare(report, &format!("the mesh `{name}`"), &mesh, &trips)?;
    }
    let (building, trips) = read("car-park")?;
    let (town, mut random) = (Town::new(&building, 10, 10)?, Random(5));
    let mut anywhere = |point| moved(point, town.plots[(100.0 * random.unit()) as usize]);
    let trips = Vec::from_iter(trips.iter().map(|trip| trip.map(&mut anywhere)));
    compare(report, "a town of 100 car parks", &town.mesh, &trips)
}

fn compare(report: &mut Report, name: &str, mesh: &Mesh, trips: &[Trip]) -> Result<()> {
    let mut file = tempfile::Builder::new().suffix(".obj").tempfile()?;
    file.write_all(mesh.wavefront().as_bytes())?;
    let file = file.path().to_str().context("the temporary folder's name is not text")?;
    let atlas = Atlas::load(format!(r#"{{"zones": [{}]}}"#, mesh.definition()))?;
    let (area, repeated) = (atlas.area("default", AreaSpec::zone("map"))?, trips.repeat(REPEATS));

    type Work = fn(&Area, &[Trip]) -> Result<Vec<f64>>;
    let works = [
        ("`path`", lengths as Work, trips, "path", "Detour", 2.0),
        ("`sample`", sample_heights, &repeated[..], "random", "`findRandomPoint`", 10.0),
        ("`contains` within a height of the floor", held_heights, &repeated[..], "floor", "`findNearestPoly`", 3.0),
        ("`nearest`, with the distance to a wall,", floor_heights, &repeated[..], "floor", "`findNearestPoly`", 3.0),
    ];
    for (what, work, trips, their_work, peer, target) in works {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        work(&area, &trips[..1])?;
        for _ in 0..ROUNDS {
            let start = Instant::now();
            let answers = work(&area, trips)?;
            ours.push(Round { seconds_to_prepare: 0.0, seconds: start.elapsed().as_secs_f64(), answers });
            theirs.push(peer_round("detour", &[file, their_work], trips)?);
        }
        // Detour's paths are a little longer, and its polygons a little off the ground.
        let [mean, their_mean] = [&ours, &theirs].map(|it| it[0].answers.iter().sum::<f64>() / trips.len() as f64);
        ensure!((mean - their_mean).abs() < 0.2 + 0.1 * mean.abs(), "{what} gives {mean}, and {their_mean} by Detour");
        report.row(&format!("{what} on {name}, in process"), each(&ours), peer, each(&theirs), Target::Faster(target));
    }
    Ok(())
}

fn lengths(area: &Area, trips: &[Trip]) -> Result<Vec<f64>> {
    let budget = &mut Budget::unlimited();
    let mut mover = area.mover(&MoveOptions::default(), budget)?;
    let length = |&[from, to]: &Trip| {
        let path = mover.path(from, to, budget)?;
        ensure!(path.found, "{to:?} was not reached");
        Ok(path.length)
    };
    trips.iter().map(length).collect()
}

fn sample_heights(area: &Area, trips: &[Trip]) -> Result<Vec<f64>> {
    let sample = area.sample_with(&SampleOptions::new(trips.len(), "floors"), &mut Budget::unlimited())?;
    sample.points().iter().map(|point| point.y().context("no height")).collect()
}

/// The height of each start that has a floor within reach, which all but a few on the boundary do.
fn held_heights(area: &Area, trips: &[Trip]) -> Result<Vec<f64>> {
    trips.iter().map(|&[start, _]| Ok(if area.contains(start)? { start[1] } else { 0.0 })).collect()
}

fn floor_heights(area: &Area, trips: &[Trip]) -> Result<Vec<f64>> {
    let budget = &mut Budget::unlimited();
    let mut mover = area.mover(&MoveOptions::default(), budget)?;
    trips.iter().map(|trip| mover.nearest(trip[0], budget)?.point.y().context("no height")).collect()
}

/// Each write is the first of a new server, so that the rise of its peak memory is the write's.
pub fn writing(report: &mut Report) -> Result<()> {
    let (building, _) = read("car-park")?;
    let columns = 10_000_usize.div_ceil(building.triangles.len());
    let bodies = [Town::new(&building, columns, 1)?, Town::new(&building, columns, 10)?].map(|it| it.mesh.definition());
    let mut runs: [Vec<[f64; 2]>; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (runs, body) in runs.iter_mut().zip(&bodies) {
            let server = Server::start("memory", &[])?;
            let before = memory(server.pid(), "VmHWM")?;
            let seconds = server.client()?.time("PUT", "/zones/map", body.as_bytes())?;
            runs.push([seconds, memory(server.pid(), "VmHWM")? - before]);
        }
    }
    let [small, large] = runs.map(|runs| [0, 1].map(|figure| median(runs.iter().map(|run| run[figure]).collect())));
    let (peer, target) = ("a tenth as many", Target::Within(12.0));
    report.row("writing a mesh of 100,000 triangles: time", Seconds(large[0]), peer, Seconds(small[0]), target);
    report.row("the same: peak memory", Bytes(large[1]), peer, Bytes(small[1]), target);
    Ok(())
}
