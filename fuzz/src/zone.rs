//! What must hold for any zone that compiles.

use zonekeeper::geometry::Point;
use zonekeeper::{AreaSpec, Atlas, ExportOptions, Precision, Seed, Zone};

/// Checks the only zone of an atlas.
pub fn check_zone(atlas: &Atlas) {
    let world = atlas.worlds().next().unwrap();
    let zone = world.zones().next().unwrap();
    check_area(zone);
    let area = world.area(AreaSpec::zone(zone.id().as_str())).unwrap();
    for sample in area.sample(32, "fuzz").unwrap() {
        assert!(area.contains(sample).unwrap(), "{sample:?}");
    }
    let mut samples = [Point::default(); 32];
    if let Some(sampler) = zone.region().sampler(Precision::F64) {
        sampler.fill(Seed::from_text("fuzz"), 0, &mut samples);
        assert!(samples.iter().all(|&sample| zone.region().angle_sum(sample).0.is_inside()), "{samples:?}");
    }

    // A store keeps only the definition, so that must give the same zone again.
    let stored = atlas.export(&ExportOptions::default()).unwrap();
    let again = Atlas::load(&stored).unwrap();
    assert_eq!(again.export(&ExportOptions::default()).unwrap(), stored);
    assert_eq!(again.worlds().next().unwrap().zones().next().unwrap().region().outline(), zone.region().outline());
}

/// The triangles' area is the outline's, to within the rounding of the sums.
fn check_area(zone: &Zone) {
    if zone.region().outline().is_empty() {
        return;
    }
    let (region, origin) = (zone.region(), zone.region().bounds().min);
    let area = |ring: &[Point]| -> f64 {
        let sides = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| (a - origin, b - origin));
        sides.map(|(a, b)| (a.x * b.y - a.y * b.x) / 2.0).sum()
    };
    let vertices = region.outline().vertices();
    let of_rings: f64 = region.outline().rings().map(|ring| area(ring.points)).sum();
    let corners = region.triangles().iter().map(|triangle| triangle.map(|index| vertices[index as usize]));
    let of_triangles: f64 = corners.map(|corners| area(&corners).abs()).sum();
    let size = region.bounds().size();
    let tolerance = (size.x * size.y * 1e-14).max(f64::MIN_POSITIVE) * vertices.len() as f64;
    for measured in [of_triangles, region.area()] {
        assert!((measured - of_rings).abs() <= tolerance, "{measured:e} is not {of_rings:e}");
    }
}
