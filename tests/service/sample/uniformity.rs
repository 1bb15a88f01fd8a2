//! Samples are uniform over what the constraints leave. Each test compares the server with rejection sampling, and
//! shows that the same comparison rejects a sampler with the bias that is easiest to fall into.

use std::collections::BTreeMap;
use std::iter::repeat_with;

use serde_json::json;

use super::app_with;
use super::oracle::{Random, Scene, Xy, depth, distance, points_of, polar, rectangle, unpack};

const SAMPLES: usize = 60_000;
pub const WINDOW: [Xy; 2] = [[0.0, 0.0], [10.0, 10.0]];

/// The two-sample chi-squared statistic of equally many points, in standard deviations from its mean.
fn deviation<K: Ord>(samples: [&[Xy]; 2], bin: impl Fn(Xy) -> K) -> f64 {
    assert_eq!(samples[0].len(), samples[1].len());
    let mut counts = BTreeMap::<K, [f64; 2]>::new();
    for (side, points) in samples.into_iter().enumerate() {
        points.iter().for_each(|&point| counts.entry(bin(point)).or_default()[side] += 1.0);
    }
    let statistic: f64 = counts.values().map(|[a, b]| (a - b).powi(2) / (a + b)).sum();
    let freedom = counts.len() as f64 - 1.0;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[track_caller]
pub fn assert_only_ours_passes<K: Ord>(
    ours: &[Xy],
    fair: impl Iterator<Item = Xy>,
    biased: impl Iterator<Item = Xy>,
    bin: impl Fn(Xy) -> K,
) {
    let (fair, biased): (Vec<_>, Vec<_>) = (fair.take(ours.len()).collect(), biased.take(ours.len()).collect());
    let [ours, biased] = [ours, &biased].map(|points| deviation([points, &fair], &bin));
    assert!(ours < 4.0 && biased > 8.0, "the server deviates by {ours}, and the biased sampler by {biased}");
}

fn served(scene: &Scene) -> Vec<Xy> {
    let app = app_with(json!(scene.zones("default")));
    let points = unpack(&app.post("/zones/zone/sample?format=binary", &scene.request(SAMPLES, "uniform")).body);
    assert_eq!(points.len(), SAMPLES);
    points
}

pub fn cell(point: Xy) -> [i64; 2] {
    point.map(|number| number.floor() as i64)
}

fn ell() -> Scene {
    let rings = vec![vec![[0.0, 0.0], [10.0, 0.0], [10.0, 4.0], [5.0, 5.0], [3.0, 10.0], [0.0, 10.0]]];
    Scene { rings, ..Scene::default() }
}

#[test]
fn with_a_margin_the_strip_that_an_inset_would_lose_has_its_share() {
    let scene =
        Scene { rings: vec![rectangle(0.0, 0.0, 10.0, 10.0), rectangle(4.9, 4.9, 5.1, 5.1)], margin: 2.3, ..ell() };
    let inset = Scene { margin: 2.3 * 1.005, ..scene.clone() };
    let bin = |point| (cell(point), scene.slack(point) < 0.01);
    let (fair, biased) = (scene.by_rejection(WINDOW, Random::new(1)), inset.by_rejection(WINDOW, Random::new(2)));
    assert_only_ours_passes(&served(&scene), fair, biased, bin);
}

#[test]
fn near_a_point_the_middle_is_not_crowded() {
    for radius in [2.0, 7.0] {
        let scene = Scene { near: Some(([5.0, 4.5], radius)), ..ell() };
        let random = &mut Random::new(2);
        let by_radius = repeat_with(|| polar([5.0, 4.5], random.between(0.0, radius), random.between(0.0, 1.0)));
        let biased = by_radius.filter(|&point| scene.slack(point) >= 0.0);
        assert_only_ours_passes(&served(&scene), scene.by_rejection(WINDOW, Random::new(1)), biased, cell);
    }
}

#[test]
fn beside_an_excluded_zone_no_points_pile_up() {
    let scene = Scene { excluded: vec![rectangle(1.0, -1.0, 2.5, 7.0)], ..ell() };
    let whole = ell();
    let pushed_out = |[x, y]: Xy| if scene.slack([x, y]) < 0.0 { [2.5, y] } else { [x, y] };
    let biased = whole.by_rejection(WINDOW, Random::new(2)).map(pushed_out);
    assert_only_ours_passes(&served(&scene), scene.by_rejection(WINDOW, Random::new(1)), biased, cell);
}

#[test]
fn gaps_between_avoided_discs_are_weighed_by_their_area() {
    let avoid =
        (0..36).map(|disc| ([disc % 6, disc / 6].map(|step| 2.0 * f64::from(step)), 1.15 + 0.005 * f64::from(disc)));
    let scene = Scene { avoid: avoid.collect(), margin: 0.2, near: Some(([2.0, 2.0], 7.0)), ..ell() };
    let mut gaps = BTreeMap::<_, Vec<Xy>>::new();
    for point in scene.by_rejection(WINDOW, Random::new(2)).take(1000) {
        gaps.entry(cell(point.map(|number| number / 2.0))).or_default().push(point);
    }
    let equal_odds = (0..).flat_map(|turn| gaps.values().map(move |gap| gap[turn % gap.len()]));
    let fair = scene.by_rejection(WINDOW, Random::new(1));
    assert_only_ours_passes(&served(&scene)[..SAMPLES / 6], fair, equal_odds, |point| {
        (cell(point), scene.slack(point) < 0.03)
    });
}

#[test]
fn a_few_spaced_points_spread_over_all_islands_rather_than_outward_from_the_first() {
    const HERD: usize = 6;
    let scene = Scene { rings: vec![rectangle(0.0, 0.0, 6.0, 10.0), rectangle(8.0, 0.0, 10.0, 5.0)], ..ell() };
    let app = app_with(json!(scene.zones("default")));
    let herd = |seed| points_of(&app.get(&format!("/zones/zone/sample?n={HERD}&min_distance=1&seed={seed}")).json());
    let herd_within = |reach: f64, seed| {
        let mut herd: Vec<Xy> = Vec::new();
        for dart in scene.by_rejection(WINDOW, Random::new(seed)) {
            let nearest = herd.iter().map(|&other| distance(other, dart)).reduce(f64::min);
            herd.extend(nearest.is_none_or(|nearest| (1.0..reach).contains(&nearest)).then_some(dart));
            if herd.len() == HERD {
                break;
            }
        }
        herd
    };
    let first_to_last = |herd: Vec<Xy>| [herd[HERD - 1][0], distance(herd[0], herd[HERD - 1])];
    let ours: Vec<Xy> = (0..600).map(herd).map(first_to_last).collect();
    let [fair, biased] =
        [f64::INFINITY, 2.0].map(|reach| (0..).map(move |seed| first_to_last(herd_within(reach, seed))));
    assert_only_ours_passes(&ours, fair, biased, |pair| cell(pair.map(|number| number / 2.0)));
}

#[test]
fn where_zones_of_a_tag_overlap_the_overlap_counts_once() {
    let rings =
        [rectangle(0.0, 0.0, 8.0, 7.0), vec![[6.0, 4.0], [10.0, 5.0], [7.0, 10.0]], rectangle(1.0, 1.0, 2.0, 3.0)];
    let app = app_with(rings.iter().map(|ring| json!({"polygon": ring, "tags": ["water"]})).collect());
    let ours = points_of(&app.get("/sample?tag=water&n=20000&seed=a").expect(200));
    let layers = |point| rings.chunks(1).filter(|ring| depth(ring, point) >= 0.0).count();
    let (mut fair, mut biased) = (Random::new(1), Random::new(2));
    let fair = repeat_with(|| fair.point(WINDOW)).filter(|&point| layers(point) > 0);
    let zone_by_zone = repeat_with(|| biased.point(WINDOW)).flat_map(|point| vec![point; layers(point)]);
    assert_only_ours_passes(&ours, fair, zone_by_zone, cell);
}
