//! Seeded random walks through a world that is edited between ticks.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::harness::TestApp;

const MOVERS: usize = 60;

/// Everything lies on a small lattice, so that movers often stand on edges and step through corners.
type Spot = [i32; 2];

/// A rectangle, about which every question has a short answer in whole numbers.
#[derive(Clone, Copy)]
struct Plot {
    min: Spot,
    max: Spot,
}

impl Plot {
    fn distance_squared(self, spot: Spot) -> i32 {
        (0..2).map(|axis| (spot[axis].clamp(self.min[axis], self.max[axis]) - spot[axis]).pow(2)).sum()
    }

    /// No axis, and not the step's own line, separates the step from the interior.
    fn is_cut_by(self, a: Spot, b: Spot) -> bool {
        let side = |x: i32, y: i32| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
        let sides = [self.min[0], self.max[0]].map(|x| [self.min[1], self.max[1]].map(|y| side(x, y))).concat();
        (0..2).all(|axis| a[axis].max(b[axis]) > self.min[axis] && a[axis].min(b[axis]) < self.max[axis])
            && sides.iter().any(|&side| side > 0)
            && sides.iter().any(|&side| side < 0)
    }
}

fn ids(list: &Value) -> BTreeSet<String> {
    let ids: BTreeSet<String> = serde_json::from_value(list.clone()).unwrap();
    assert_eq!(ids.len(), list.as_array().unwrap().len(), "{list} repeats an id");
    ids
}

/// Creates, moves or deletes one zone.
fn edit(app: &TestApp, plots: &mut BTreeMap<String, Plot>, rng: &mut Xoshiro256PlusPlus) {
    let id = format!("plot-{}", rng.random_range(0..60));
    let path = format!("/zones/{id}");
    let min = [(); 2].map(|()| rng.random_range(-10..20));
    let plot = Plot { min, max: min.map(|min| min + (1 << rng.random_range(0..6))) };
    let definition = json!({"rect": {"min": plot.min, "max": plot.max}, "priority": rng.random_range(0..2)});
    if plots.insert(id.clone(), plot).is_none() {
        app.put(&path, &definition).expect(201);
    } else if rng.random_range(0..3) > 0 {
        app.patch(&path, &definition).expect(200);
    } else {
        plots.remove(&id);
        app.delete(&path).expect(204);
    }
}

fn walk(seed: u64, margin: i32) {
    let (app, mut rng, mut plots) = (TestApp::start(), Xoshiro256PlusPlus::seed_from_u64(seed), BTreeMap::new());
    let mut movers = vec![([10, 10], BTreeSet::<String>::new()); MOVERS];
    let mut events = [0; 3];
    for _ in 0..40 {
        (0..4).for_each(|_| edit(&app, &mut plots, &mut rng));
        let mut stride = |at: Spot| {
            let reach = [1, 1, 3, 20][rng.random_range(0..4)];
            at.map(|at| (at + rng.random_range(-reach..=reach)).clamp(-12, 32))
        };
        let goals: Vec<Spot> = movers.iter().map(|&(at, _)| stride(at)).collect();
        let moves =
            movers.iter().zip(&goals).map(|((from, zones), to)| json!({"from": from, "to": to, "zones": zones}));
        let request = json!({"exit_margin": margin, "moves": moves.collect::<Value>()});
        let reply = app.post("/transitions", &request).expect(200);
        let located = app.post("/locate", &json!({"points": goals})).expect(200);

        for (index, ((from, zones), to)) in movers.iter_mut().zip(goals).enumerate() {
            let (result, located) = (&reply["results"][index], &located["results"][index]["zones"]);
            let select = |test: &dyn Fn(&String, Plot) -> bool| -> BTreeSet<String> {
                plots.iter().filter(|&(id, &plot)| test(id, plot)).map(|(id, _)| id.clone()).collect()
            };
            let reach = |id: &String| if zones.contains(id) { margin * margin } else { 0 };
            let now = select(&|id, plot| plot.distance_squared(to) <= reach(id));
            let outside = |id: &String, plot: Plot| !zones.contains(id) && plot.distance_squared(*from) > 0;
            let crossed = select(&|id, plot| outside(id, plot) && !now.contains(id) && plot.is_cut_by(*from, to));
            assert_eq!(ids(located), select(&|_, plot| plot.distance_squared(to) == 0));
            assert_eq!(ids(&result["zones"]), now, "{from:?} to {to:?}");
            assert_eq!(ids(&result["crossed"]), crossed, "{from:?} to {to:?}");
            assert!(margin > 0 || result["zones"] == *located, "the order is locate's");

            assert!(ids(&result["left"]).iter().all(|id| zones.remove(id)), "left a zone that it was not in");
            assert!(ids(&result["entered"]).into_iter().all(|id| zones.insert(id)), "entered a zone twice");
            assert_eq!(*zones, now, "replaying entered and left must give zones");
            for (count, list) in events.iter_mut().zip(["entered", "left", "crossed"]) {
                *count += ids(&result[list]).len();
            }
            *from = to;
        }
    }
    assert!(events.iter().all(|&count| count > 100), "{events:?}");
}

#[test]
fn replaying_entered_and_left_gives_zones() {
    walk(1, 0);
}

#[test]
fn replaying_entered_and_left_gives_zones_with_an_exit_margin() {
    walk(2, 2);
}
