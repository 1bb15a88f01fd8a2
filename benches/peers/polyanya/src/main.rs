//! `polyanya-peer MESH` reads queries of four numbers a line. It prints the seconds that it took to prepare the mesh, the
//! seconds that the paths took together, and then the length of each.
//!
//! The mesh is baked, and its polygons are merged already, which is polyanya at its best.

use std::error::Error;
use std::time::Instant;

use glam::Vec2;
use polyanya::{Mesh, PolyanyaFile};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: polyanya-peer MESH")?;
    let (file, start) = (PolyanyaFile::from_file(&file), Instant::now());
    let mut mesh = Mesh::try_from(file)?;
    mesh.bake();
    println!("{}", start.elapsed().as_secs_f64());
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;

    let length = |&[x, y, to_x, to_y]: &[f32; 4]| {
        mesh.path(Vec2::new(x, y), Vec2::new(to_x, to_y)).map_or(f32::INFINITY, |path| path.length)
    };
    let start = Instant::now();
    let lengths: Vec<f32> = numbers.as_chunks().0.iter().map(length).collect();
    println!("{}", start.elapsed().as_secs_f64());
    for length in lengths {
        println!("{length}");
    }
    Ok(())
}
