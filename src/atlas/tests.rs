//! Holds the atlas equal to a plain map of zones, through any sequence of writes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use crate::budget::Budget;
use crate::error::Code;
use crate::geometry::tests::shapes::star;
use crate::geometry::{Bounds, Point, Rng, Seed};
use crate::input;
use crate::limits::Limits;
use crate::position::Position;
use crate::zone::Place;

type Model = BTreeMap<String, Arc<Zone>>;

fn zone(definition: &Value) -> Arc<Zone> {
    let limits = Limits::default();
    let definition = input::from_json(definition.to_string().as_bytes(), &limits).unwrap();
    Arc::new(Zone::compile(definition, &limits, &mut Budget::unlimited()).unwrap())
}

/// Shorthand for a write of its own.
impl Atlas {
    pub(crate) fn from_zones(zones: impl IntoIterator<Item = Arc<Zone>>) -> Self {
        let mut atlas = Self::new();
        atlas.insert_all(zones);
        atlas
    }

    pub(crate) fn insert_all(&mut self, zones: impl IntoIterator<Item = Arc<Zone>>) {
        let put = |zone: Arc<Zone>| Edit { revision: 0, world: zone.written_to().clone(), action: Action::Put(zone) };
        *self = Commit::replay(self, zones.into_iter().map(put).collect(), 0).unwrap().atlas;
    }

    fn remove(&mut self, world: &str, id: &str) -> Option<Arc<Zone>> {
        let zone = self.get(world, id)?.clone();
        *self = self.apply([Change::delete(world, id)]).unwrap();
        Some(zone)
    }
}

fn rect(id: &str, min: Point, size: Point) -> Value {
    json!({"id": id, "rect": {"min": [min.x, min.y], "max": [min.x + size.x, min.y + size.y]}})
}

fn unit_square(world: &str, id: &str) -> Arc<Zone> {
    zone(&json!({"id": id, "world": world, "rect": {"min": [0, 0], "max": [1, 1]}}))
}

/// A field 100 units square, anywhere and at any scale.
struct Field {
    corner: Point,
    unit: f64,
    rng: Rng,
}

impl Field {
    /// Half of them on a lattice, where the sides of rectangles lie.
    fn point(&mut self) -> Point {
        let [x, y] = [(); 2].map(|()| self.rng.unit() * 100.0);
        let point = if self.rng.below(2) == 0 { Point::new(x, y) } else { Point::new(x.floor(), y.floor()) };
        self.corner + point * self.unit
    }

    fn zone(&mut self, id: &str) -> Arc<Zone> {
        let (at, unit) = (self.point(), self.unit);
        let mut definition = match self.rng.below(10) {
            0 => rect(id, self.corner, Point::new(30.0, 30.0) * unit),
            1 => rect(id, at, Point::new(80.0, 1.0) * unit),
            2 => rect(id, at, Point::new(1.0, 80.0) * unit),
            3 => rect(id, at, Point::new(1.0, 1.0) * (unit * 4f64.powi(self.rng.below(12) as i32 - 2))),
            4 | 5 => rect(id, at, Point::new(5.0, 5.0) * unit),
            _ => {
                let ring = star(&mut self.rng, at, 12.0 * unit, 7);
                json!({"id": id, "polygon": ring.iter().map(|point| [point.x, point.y]).collect::<Vec<_>>()})
            }
        };
        definition["priority"] = json!(self.rng.below(3));
        definition["tags"] = json!(["a", "b", "c"].into_iter().filter(|_| self.rng.below(3) == 0).collect::<Vec<_>>());
        if self.rng.below(4) == 0 {
            definition["height"] = json!({"min": self.rng.below(3), "max": 2});
        }
        zone(&definition)
    }
}

fn ids<'a>(zones: impl IntoIterator<Item = &'a Arc<Zone>>) -> Vec<&'a str> {
    zones.into_iter().map(|zone| zone.id().as_str()).collect()
}

fn has_tag(zone: &Zone, tag: &str) -> bool {
    zone.tags().iter().any(|own| own == tag)
}

fn assert_locates_as_a_loop(world: &World, model: &Model, field: &mut Field) {
    let place = |field: &mut Field| Place {
        point: field.point(),
        height: [None, Some(0.0), Some(1.0), Some(3.0)][field.rng.below(4)],
    };
    let places: Vec<Place> = (0..200).map(|_| place(field)).collect();
    let mut ranked: Vec<_> = model.values().collect();
    // Stable, and the model is in order of id.
    ranked.sort_by_key(|zone| (-zone.priority(), zone.region().area().to_bits()));
    for (tags, most) in [(&[][..], usize::MAX), (&[], 1), (&["c", "a"], usize::MAX), (&["b"], 3)] {
        let filter = Tags::any_of(tags.iter().map(|&tag| tag.to_owned()));
        let found = world.locate_places(&places, &filter, Some(most), &mut Budget::unlimited());
        let found = found.unwrap();
        for (at, &place) in places.iter().enumerate() {
            let tagged = ranked.iter().filter(|zone| tags.is_empty() || tags.iter().any(|tag| has_tag(zone, tag)));
            let expected = tagged.filter(|zone| zone.contains(place)).take(most);
            assert_eq!(ids(found.get(at).iter().copied()), ids(expected.copied()), "{place:?} {tags:?} {most}");
        }
    }
    for &place in &places {
        let alone = world.locate(Position::named(Some(place.point.x), Some(place.point.y), place.height)).unwrap();
        assert_eq!(ids(alone), ids(ranked.iter().copied().filter(|zone| zone.contains(place))), "{place:?}");
    }
}

fn assert_same(atlas: &Atlas, model: &Model, field: &mut Field) {
    let sum = |size: fn(&Arc<Zone>) -> usize| model.values().map(size).sum();
    let (vertices, bytes) = (sum(|zone| zone.vertex_count()), sum(|z| z.definition_json().len()));
    assert_eq!(atlas.totals(), Totals { zones: model.len(), vertices, bytes, copies: 0 });
    assert_eq!(atlas.worlds().count(), usize::from(!model.is_empty()));
    let Some(world) = atlas.world("default") else { return };
    assert_eq!(world.bounds(), model.values().map(|zone| zone.region().bounds()).fold(Bounds::EMPTY, Bounds::union));

    for after in [None, Some(""), Some("z3"), Some("z50x"), Some("zz")] {
        let later = || model.values().filter(|zone| Some(zone.id().as_str()) > after);
        assert_eq!(ids(world.zones_after(after)), ids(later()));
        for tags in [&[][..], &["b"], &["c", "a", "none", "c"]] {
            let filter = Tags::any_of(tags.iter().map(|&tag| tag.to_owned()));
            let expected = later().filter(|zone| tags.is_empty() || tags.iter().any(|tag| has_tag(zone, tag)));
            assert_eq!(
                ids(world.select(&filter, after, 200, &mut Budget::unlimited()).unwrap()),
                ids(expected.take(200))
            );
        }
    }
    let query = Bounds::around([field.point(), field.point()]);
    let mut overlapping = ids(world.overlapping(query, &mut Budget::unlimited()).unwrap());
    overlapping.sort_unstable();
    assert_eq!(overlapping, ids(model.values().filter(|zone| zone.region().bounds().intersects(query))));
    assert_locates_as_a_loop(world, model, field);
}

#[test]
fn any_sequence_of_writes_answers_as_a_loop_over_the_zones_and_leaves_old_snapshots_alone() {
    for (seed, (corner, unit)) in (0..).zip([(-50.0, 1.0), (9e14, 16.0), (0.0, 1e-9), (-3e6, 0.1)]) {
        let mut field = Field { corner: Point::new(corner, corner), unit, rng: Seed::from_text("atlas").stream(seed) };
        let (mut atlas, mut model, mut snapshots) = (Atlas::default(), Model::new(), Vec::new());
        // The world grows, churns, and then shrinks to nothing.
        for step in 0.. {
            let id = format!("z{}", field.rng.below(900));
            let (was, expected) = if step < 1000 || (step < 2000 && field.rng.below(2) == 0) {
                // Now and then a write is large enough to build the index anew.
                let others = (0..if step % 400 == 399 { 100 } else { 0 }).map(|number| format!("z{}", 9 * number));
                let zones: Model = others.chain([id]).map(|id| (id.clone(), field.zone(&id))).collect();
                atlas.insert_all(zones.values().cloned());
                model.extend(zones);
                (None, None)
            } else {
                let id = model.range(id.clone()..).next().filter(|_| step >= 2000).map_or(id, |(id, _)| id.clone());
                (atlas.remove("default", &id), model.remove(&id))
            };
            assert_eq!(was.as_ref().map(Arc::as_ptr), expected.as_ref().map(Arc::as_ptr));
            if step % 250 == 0 || (expected.is_some() && model.len() < 3) {
                snapshots.push((atlas.clone(), model.clone()));
            }
            if model.is_empty() {
                break;
            }
        }
        for (atlas, model) in &snapshots {
            assert_same(atlas, model, &mut field);
        }
        let (_, largest) = &snapshots[4];
        assert_same(&Atlas::from_zones(largest.values().cloned()), largest, &mut field);
    }
}

#[test]
fn an_index_of_three_levels_answers_as_a_loop_while_it_grows_and_shrinks() {
    let mut field = Field { corner: Point::default(), unit: 1.0, rng: Seed::from_text("tall").stream(0) };
    let (mut atlas, mut model) = (Atlas::default(), Model::new());
    for id in (0..5000).map(|number| format!("z{number}")) {
        let zone = field.zone(&id);
        atlas.insert_all([zone.clone()]);
        model.insert(id, zone);
    }
    while let Some((id, _)) = model.pop_first() {
        atlas.remove("default", &id);
        if model.len() % 1240 == 0 {
            assert_same(&atlas, &model, &mut field);
        }
    }
}

/// Work is counted in steps, so this holds on any machine.
#[test]
fn locating_stays_cheap_among_giants_roads_and_zones_that_keep_moving() {
    let mut rng = Seed::from_text("cheap").stream(0);
    let mut anywhere = || Point::new(1e12 + rng.unit() * 1000.0, rng.unit() * 1000.0);
    let mut atlas = Atlas::default();
    atlas.insert_all([zone(&rect("everywhere", Point::new(-1e15, -1e15), Point::new(2e15, 2e15)))]);
    for write in 0..12_000 {
        let size = match write % 100 {
            0 => Point::new(400.0, 1.0),
            1 => Point::new(1.0, 400.0),
            _ => Point::new(8.0, 8.0),
        };
        atlas.insert_all([zone(&rect(&format!("z{}", write % 4000), anywhere(), size))]);
    }
    let places: Vec<Place> = (0..1000).map(|_| Place { point: anywhere(), height: None }).collect();
    let world = atlas.world("default").unwrap();
    let locate = |steps| world.locate_places(&places, &Tags::default(), None, &mut Budget::new(steps));
    assert!(locate(40 * 1000).is_ok());
    assert_eq!(locate(1000).err().unwrap().code, Code::TooLarge);
}

#[test]
fn the_first_of_many_stacked_zones_is_found_without_sorting_them_all() {
    let atlas = Atlas::from_zones((0..1000).map(|number| unit_square("default", &format!("z{number:03}"))));
    let places = [Place { point: Point::new(0.5, 0.5), height: None }; 100];
    let locate = |steps| {
        atlas.world("default").unwrap().locate_places(&places, &Tags::default(), Some(2), &mut Budget::new(steps))
    };
    assert_eq!(ids(locate(100 * 5000).unwrap().items().iter().copied()), ["z000", "z001"].repeat(100));
    assert!(locate(100 * 1000).is_err());
}

#[test]
fn a_missing_zone_is_met_with_a_guess() {
    let crowd = (0..1000).flat_map(|number| ["a", "n", "op", "pl"].map(|start| format!("{start}{number}")));
    let crowd = crowd.chain(["pond", "Barn"].map(String::from)).map(|id| unit_square("default", &id));
    let atlas = Atlas::from_zones(crowd.chain([unit_square("arena", "pit")]));
    let detail = |world, id| atlas.zone(world, id).err().unwrap().detail;
    for (typo, meant) in [("pnod", "pond"), ("opnd", "pond"), ("POND", "pond"), ("ponds", "pond"), ("barn", "Barn")] {
        assert_eq!(detail("default", typo), format!(r#"no zone "{typo}"; did you mean "{meant}"?"#));
    }
    assert_eq!(detail("default", "volcano"), r#"no zone "volcano""#);
    assert_eq!(detail("default", "pit"), r#"no zone "pit"; world "arena" has one, so did you mean world=arena?"#);
    assert_eq!(detail("arnea", "x"), r#"no zone "x" in world "arnea", which has no zones; did you mean "arena"?"#);
}

#[test]
fn the_name_of_an_expired_world_is_free_again_after_a_day() {
    let (end, hour) = (SystemTime::UNIX_EPOCH, std::time::Duration::from_secs(3600));
    let put = || Change::put("match", crate::Definition::circle("pond", [0, 0], 1.0).unwrap());
    let atlas =
        Atlas::new().apply([put(), Change::set_expiry("match", Some(end))]).unwrap().without_expired(end).unwrap();
    let after =
        |hours| atlas.without_expired(end + hour * hours).unwrap().apply([put()]).map(drop).map_err(|it| it.code);
    assert_eq!([after(23), after(24)], [Err(crate::Code::WorldNotFound), Ok(())]);
}
