//! Triangles on a coarse lattice, where they repeat, touch, overlap and pass through one another.
#![no_main]

use zonekeeper::{AreaSpec, Atlas, Change, MoveOptions, Result, SampleOptions, Seed};
use zonekeeper_fuzz::{assert_callers_fault, budget};

const ROTATIONS: [f64; 4] = [0.0, 45.0, 1e-13, 33.3];
const MARGINS: [f64; 4] = [0.0, 0.0, 0.1, 0.5];

/// One byte chooses the options. Each of the rest is a vertex, and each three of those a triangle.
fn check(options: u8, corners: &[u8]) -> Result<()> {
    let vertex = |&byte: &u8| [f64::from(byte & 7), f64::from(byte >> 3 & 7), 0.4 * f64::from(byte >> 6).powi(2)];
    let (vertices, triangles) = (Vec::from_iter(corners.iter().map(vertex)), Vec::from_iter(0..corners.len() / 3 * 3));
    let (rotation, margin) = (ROTATIONS[usize::from(options & 3)], MARGINS[usize::from(options >> 2 & 3)]);
    let mesh = format!(r#"{{"vertices": {vertices:?}, "triangles": {triangles:?}}}"#);
    let zone = format!(r#"{{"id": "fuzzed", "mesh": {mesh}, "transform": {{"rotation": {rotation:e}}}}}"#).parse()?;
    let budget = &mut budget();
    let atlas = Atlas::new().apply_within([Change::put("default", zone)], budget)?;
    let area = atlas.area("default", AreaSpec::zone("fuzzed").margin(margin))?;
    let points = area.sample_with(&SampleOptions::new(8, "fuzz"), budget)?.points();
    let mut mover = area.mover(&MoveOptions::default(), budget)?;
    for &[from, to] in points.as_chunks().0 {
        let (there, back) = (mover.path(from, to, budget)?, mover.path(to, from, budget)?);
        assert!(there.found == back.found && (there.length - back.length).abs() < 0.02, "{there:?} and {back:?}");
        let walk = mover.wander(from, Some(3.0), Seed::from_text("fuzz"), 0, budget)?;
        for point in [there.points, walk.points, vec![from, mover.raycast(from, to, budget)?.point]].concat() {
            assert!(area.contains(point)?, "{point:?} is outside");
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&options, corners)) = bytes.split_first()
        && let Err(error) = check(options, corners)
    {
        assert_callers_fault(&error);
    }
});
