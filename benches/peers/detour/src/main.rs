//! `detour-peer MESH WORK` reads queries of four numbers a line. It prints the seconds that it took to prepare the mesh,
//! the seconds that the queries took together, and then a number for each query.
//!
//! | `WORK` | the number |
//! |---|---|
//! | `path` | the length of the path, after string pulling |
//! | `raycast` | the share of the step that is taken |
//! | `raycast-located` | the same, but the polygon of each start is found before the clock starts |

mod detour;
mod mesh;

use std::error::Error;
use std::time::Instant;

use detour::Detour;
use mesh::Mesh;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, work] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: detour-peer MESH WORK".into());
    };
    let mesh = Mesh::parse(&std::fs::read_to_string(file)?, work != "path")?;
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let trips: Vec<_> =
        numbers.as_chunks().0.iter().map(|&[x, z, to_x, to_z]| ([x, 0.0, z], [to_x, 0.0, to_z])).collect();

    let start = Instant::now();
    let mut detour = Detour::new(&mesh)?;
    println!("{}", start.elapsed().as_secs_f64());

    let located =
        if work == "raycast-located" { trips.iter().map(|trip| detour.locate(trip.0)).collect() } else { vec![] };
    let start = Instant::now();
    let answers: Result<Vec<f32>, String> = match work.as_str() {
        "path" => trips.iter().map(|&(from, to)| detour.path_length(from, to)).collect(),
        "raycast" => trips.iter().map(|&(from, to)| detour.raycast(detour.locate(from), from, to)).collect(),
        "raycast-located" => {
            trips.iter().zip(located).map(|(&(from, to), polygon)| detour.raycast(polygon, from, to)).collect()
        }
        _ => Err(format!("no such work: {work}")),
    };
    println!("{}", start.elapsed().as_secs_f64());
    for answer in answers? {
        println!("{answer}");
    }
    Ok(())
}
