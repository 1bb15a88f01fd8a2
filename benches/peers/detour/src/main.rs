//! `detour-peer MESH WORK` reads queries of four numbers a line, or of six if the mesh is an `.obj` file. It prints the
//! seconds that it took to prepare the mesh, the seconds that the queries took together, and then a number for each.
//!
//! | `WORK` | the number |
//! |---|---|
//! | `path` | the length of the path, after string pulling; or its cost, if a third argument names a file with the cost of each polygon |
//! | `raycast` | the share of the step that is taken |
//! | `raycast-located` | the same, but the polygon of each start is found before the clock starts |
//! | `floor` | the height of the ground nearest to the start |
//! | `random` | the height of a random point |

mod detour;
mod mesh;
mod wavefront;

use std::error::Error;
use std::time::Instant;

use detour::Detour;
use mesh::Mesh;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, work, more @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: detour-peer MESH WORK [COSTS]".into());
    };
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let content = std::fs::read_to_string(file)?;
    let (mesh, trips): (_, Vec<_>) = if file.ends_with(".obj") {
        let trips = numbers.as_chunks().0.iter().map(|&[x, y, z, to_x, to_y, to_z]| ([x, y, z], [to_x, to_y, to_z]));
        (wavefront::parse(&content)?, trips.collect())
    } else {
        let trips = numbers.as_chunks().0.iter().map(|&[x, z, to_x, to_z]| ([x, 0.0, z], [to_x, 0.0, to_z]));
        (Mesh::parse(&content, work != "path")?, trips.collect())
    };

    let costs = more.first().map_or(Ok(String::new()), std::fs::read_to_string)?;
    let costs = costs.lines().map(str::parse).collect::<Result<Vec<f32>, _>>()?;

    let start = Instant::now();
    let mut detour = Detour::new(&mesh, &costs)?;
    println!("{}", start.elapsed().as_secs_f64());

    let located =
        if work == "raycast-located" { trips.iter().map(|trip| detour.locate(trip.0)).collect() } else { vec![] };
    let start = Instant::now();
    let answers: Result<Vec<f32>, String> = match work.as_str() {
        "path" => trips.iter().map(|&(from, to)| detour.path_cost(from, to)).collect(),
        "raycast" => trips.iter().map(|&(from, to)| detour.raycast(detour.locate(from), from, to)).collect(),
        "raycast-located" => {
            trips.iter().zip(located).map(|(&(from, to), polygon)| detour.raycast(polygon, from, to)).collect()
        }
        "floor" => trips.iter().map(|trip| detour.floor(trip.0)).collect(),
        "random" => trips.iter().map(|_| detour.random()).collect(),
        _ => Err(format!("no such work: {work}")),
    };
    println!("{}", start.elapsed().as_secs_f64());
    for answer in answers? {
        println!("{answer}");
    }
    Ok(())
}
