//! What must hold for any zone that compiles.

use zonekeeper::geometry::{Budget, Point, Precision, Seed};
use zonekeeper::internals::{Definition, Limits, Zone};

pub fn check_zone(zone: &Zone) {
    check_area(zone);
    let mut samples = [Point::default(); 32];
    zone.region().sampler(Precision::F64).unwrap().fill(Seed::from_text("fuzz"), 0, &mut samples);
    for sample in samples {
        let place = zone.place(sample, &mut Budget::unlimited()).unwrap();
        assert!(place.height.is_none_or(f64::is_finite) && zone.height().admits(place.height), "{place:?}");
        assert!(zone.region().contains(sample) && zone.region().angle_sum(sample).0.is_inside(), "{sample:?}");
    }

    // A store keeps only the definition, so that must give the same zone again.
    let stored = Definition::from_json(zone.definition_json(), None).unwrap();
    let again = Zone::compile(stored, &Limits::default(), &mut Budget::unlimited()).unwrap();
    assert_eq!(again.definition_json(), zone.definition_json());
    assert_eq!(again.region().outline(), zone.region().outline());
}

/// The triangles' area is the outline's, to within the rounding of the sums.
fn check_area(zone: &Zone) {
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
