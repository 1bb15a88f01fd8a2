use super::*;
use crate::budget::Exhausted;
use crate::geometry::tests::shapes::ring;

#[test]
fn paths_are_as_short_as_the_visibility_graphs_and_stay_inside() {
    let (mut bent, mut apart) = (0, 0);
    on_grounds(500, |ground, rng| {
        let mut mover = ground.mover(Precision::F64);
        for _ in 0..8 {
            let (from, to) = (ground.point(rng), ground.point(rng));
            match (mover.path(from, to, &mut budget()).unwrap(), ground.walls.shortest(from, to)) {
                (Some(path), Some(shortest)) => {
                    assert!((length(&path) - shortest).abs() <= 1e-11 * shortest, "{path:?} is not {shortest} long");
                    assert_eq!([path[0], path[path.len() - 1]], [from, to]);
                    assert!(ground.walls.allow(&path), "{path:?}");
                    bent += usize::from(path.len() > 2);
                }
                (None, None) => apart += 1,
                (path, shortest) => panic!("from {from:?} to {to:?}: {path:?}, not {shortest:?}"),
            }
        }
    });
    assert!(bent > 500 && apart > 500, "{bent} bent paths, {apart} between islands");
}

#[test]
fn the_search_that_takes_any_path_agrees_with_the_taut_one() {
    on_grounds(200, |ground, rng| {
        let mut mover = ground.mover(Precision::F64);
        for _ in 0..10 {
            let [start, goal] = [(); 2].map(|()| mover.enter(ground.point(rng), &mut budget()).unwrap());
            let [taut, any] = [true, false].map(|taut| path_with(&mut mover, taut, start, goal));
            assert!((length(&taut) - length(&any)).abs() <= 1e-11 * length(&taut), "{taut:?} is not like {any:?}");
            assert!(ground.walls.allow(&any), "{any:?}");
        }
    });
}

#[test]
fn paths_in_floats_stay_inside_however_they_are_read() {
    for index in 0..300 {
        let rng = &mut Seed::from_text("floats").stream(index);
        let shape = if index % 2 == 0 { tiles(rng, 0.1) } else { field_with_rocks(rng) };
        let ground = TestGround::new(&shape).unwrap();
        for _ in 0..20 {
            let (from, to) = (ground.point(rng), ground.point(rng));
            let [exact, rounded] =
                PRECISIONS.map(|precision| ground.mover(precision).path(from, to, &mut budget()).unwrap());
            assert_eq!(exact.is_some(), rounded.is_some());
            let (Some(exact), Some(rounded)) = (exact, rounded) else { continue };
            assert!((length(&rounded) - length(&exact)).abs() < 1e-3, "{rounded:?} is not like {exact:?}");
            for reading in 0..2 {
                let path: Vec<_> = rounded.iter().map(|&point| Precision::F32.readings(point)[reading]).collect();
                assert!(ground.region.contains(path[0]) && ground.walls.allow(&path), "{index}: {path:?}");
            }
        }
    }
}

#[test]
fn a_path_along_a_row_of_corners_has_no_needless_point() {
    let holes = (0..5).map(|index| f64::from(2 * index)).map(|x| rectangle(x + 1.0, 1.0, x + 2.0, 2.0)).collect();
    let ground = TestGround::new(&polygon(rectangle(0.0, 0.0, 12.0, 9.0), holes)).unwrap();
    let path = ground.mover(Precision::F64).path(Point::new(0.0, 1.75), Point::new(12.0, 1.75), &mut budget());
    assert_eq!(path, Ok(Some(ring(&[(0.0, 1.75), (1.0, 2.0), (10.0, 2.0), (12.0, 1.75)]))));
}

#[test]
fn holes_smaller_than_the_rounding_of_a_length_do_not_hide_the_way() {
    for index in 0..100 {
        let rng = &mut Seed::from_text("specks").stream(index);
        let speck = |rng: &mut Rng| {
            let centre = Point::new(rng.unit(), rng.unit()) * 1e-14;
            star(rng, centre, 1e-15, 4)
        };
        let specks = (0..6).map(|_| speck(rng)).collect();
        let ground = TestGround::new(&polygon(rectangle(-1e3, -1e3, 1e3, 1e3), specks)).unwrap();
        for &goal in ground.region.outline().vertices() {
            let from = Point::new(-900.0, 1e3 * rng.unit());
            let path = ground.mover(Precision::F64).path(from, goal, &mut budget()).unwrap().unwrap();
            assert!(ground.walls.allow(&path) && (length(&path) - from.distance(goal)).abs() < 1e-9, "{path:?}");
        }
    }
}

#[test]
fn a_search_stops_when_its_budget_is_spent() {
    let holes = (0..400).map(|index| (f64::from(index / 20), f64::from(index % 20)));
    let holes = holes.map(|(x, y)| rectangle(x + 0.2, y + 0.2, x + 0.8, y + 0.8)).collect();
    let ground = TestGround::new(&polygon(rectangle(0.0, 0.0, 20.0, 20.0), holes)).unwrap();
    let path = ground.mover(Precision::F64).path(Point::new(0.0, 0.0), Point::new(20.0, 20.0), &mut Budget::new(2_000));
    assert_eq!(path, Err(MoveError::Exhausted(Exhausted::Work)));
}
