//! A program written against release 1ca6a4f, which makes the calls that its `docs/library.md` shows. It must compile
//! unchanged.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use zonekeeper::{
    Area, AreaCache, AreaSpec, Atlas, Avoid, Budget, Change, Code, Definition, ExportOptions, ImportOptions,
    LocateOptions, Move, MoveOptions, Mover, NearbyOptions, OverlapShape, Plane, Position, Precision, Purpose, Result,
    SampleOptions, Seed, TransitionOptions, World,
};

const LEVEL: &str =
    r#"<map><objectgroup><object id="1" name="Base" x="0" y="0" width="64" height="64"/></objectgroup></map>"#;

fn farm() -> Result<Atlas> {
    let field = Definition::rect("field", [0, 0], [40, 30])?;
    let pond = Definition::circle("pond", [20, 15], 6.0)?.with_tags(["water"]);
    Atlas::new().apply([Change::put("farm", field), Change::put("farm", pond)])
}

#[test]
fn an_area_samples_and_moves() -> Result<()> {
    let dry: Area = farm()?.area("farm", AreaSpec::zone("field").exclude_tag(["water"]).margin(0.5))?;
    dry.prepare(Purpose::Move, &mut Budget::unlimited())?;
    let sheep: Vec<Position> = dry.sample(3, "flock")?;
    assert_eq!(sheep[0].to_array(), [36.901658901830466, 21.86231273189623, 0.0]);
    assert!(dry.contains(sheep[0])? && !dry.contains([20.0_f32, 15.0, 0.0])?);
    assert_eq!(dry.path([2, 2], [5, 6])?.length, 5.0);
    assert!(dry.raycast([2, 15], [38, 15])?.hit);
    assert!((dry.nearest([-3, 15])?.distance - 3.5).abs() < 0.01);
    assert_eq!(dry.wander(sheep[1], Some(4.0), "walk")?.points[0], sheep[1]);
    Ok(())
}

#[test]
fn the_fuller_calls_take_options_and_a_budget() -> Result<()> {
    let field = farm()?.area("farm", AreaSpec::zone("field").margin(0.5))?;
    let (boss, mut budget) = (Avoid::disc([20, 15], 8.0), Budget::new(5_000_000));
    let wave = SampleOptions::new(20, "wave 1").min_distance(2.0).avoid([boss.clone()]).precision(Precision::F32);
    let spawns = field.sample_with(&wave, &mut budget)?.points();
    assert_eq!(spawns.len(), 20);

    let mut mover: Mover<'_> = field.mover(&MoveOptions::default().avoid([boss]), &mut budget)?;
    for spawn in spawns {
        assert!(mover.path(spawn, [39, 29], &mut budget)?.found);
    }
    assert!(mover.wander([2, 2], Some(3.0), Seed::from_text("cat"), 0, &mut budget)?.found);
    Ok(())
}

#[test]
fn a_world_finds_its_zones() -> Result<()> {
    let (atlas, budget) = (farm()?, &mut Budget::unlimited());
    let world: &World = atlas.world("farm").unwrap();
    let located = world.locate_all([[20, 15]], &LocateOptions::default(), budget)?;
    assert_eq!(Vec::from_iter(located.iter().flatten().map(|zone| zone.id().as_str())), ["pond", "field"]);
    let touched = world.overlap_all(&[OverlapShape::circle([-1, 0], 1.0)], &LocateOptions::default(), budget)?;
    assert_eq!(Vec::from_iter(touched.iter().flatten().map(|zone| zone.id().as_str())), ["field"]);
    let nearby = world.nearby_all([[43, 34]], &NearbyOptions::default(), budget)?;
    assert_eq!(Vec::from_iter(nearby.iter().flatten().map(|near| near.distance)), [5.0]);
    Ok(())
}

#[test]
fn a_match_is_copied_from_a_level_and_played_until_it_expires() -> Result<()> {
    let mut options = ImportOptions::default();
    options.world = Some("island".parse()?);
    let (atlas, report) = Atlas::new().import(LEVEL, &options, &mut Budget::unlimited())?;
    assert!(report.skipped.is_empty());

    let storm = Definition::circle("storm", [0, 0], 5.0)?;
    let mut atlas = atlas.apply([Change::copy_world("match-1", "island"), Change::put("match-1", storm)])?;
    let (player, mut was_in, mut entries) = ([40, 20], Vec::new(), Vec::new());
    for tick in 0..8 {
        atlas = atlas.apply([Change::move_to("match-1", "storm", [10 * tick, 20])])?;
        let world = atlas.world("match-1").unwrap();
        let moves = [Move::new(player, player).was_in(&was_in)];
        let step = &world.transitions(moves, &TransitionOptions::default(), &mut Budget::unlimited())?[0];
        entries.extend(step.entered.iter().map(|zone| format!("{tick}: {}", zone.id())));
        was_in = step.zone_ids();
    }
    assert_eq!(entries, ["0: Base", "4: storm"]);

    let end = SystemTime::UNIX_EPOCH + Duration::from_secs(600);
    let later =
        atlas.apply([Change::set_expiry("match-1", Some(end))])?.without_expired(end + Duration::from_secs(1))?;
    assert!(later.world("match-1").is_none() && later.world("island").is_some());
    Ok(())
}

#[test]
fn a_cached_area_follows_its_zones() -> Result<()> {
    let (cache, spec) = (AreaCache::new(64 << 20), AreaSpec::zone("hall").exclude_tag(["shut"]));
    let hall = Definition::rect("hall", [0, 0], [20, 4])?.with_plane(Plane::Xz);
    let door = Definition::rect("door", [9, 0], [11, 4])?.with_plane(Plane::Xz).with_tags(["shut"]);
    let shut = Atlas::new().apply([Change::put("keep", hall), Change::put("keep", door)])?;
    let open = shut.apply([Change::patch("keep", "door", r#"{"tags": []}"#)])?;
    assert!(!shut.area("keep", spec.clone())?.cached_in(&cache).path([1, 2], [19, 2])?.found);
    assert!(open.area("keep", spec)?.cached_in(&cache).path([1, 0, 2], [19, 0, 2])?.found);
    Ok(())
}

#[test]
fn the_game_supplies_the_files() -> Result<()> {
    let files = BTreeMap::from([(PathBuf::from("levels/island.tmx"), LEVEL.as_bytes().to_vec())]);
    let (atlas, _) =
        farm()?.import_file("levels/island.tmx", &files, &ImportOptions::default(), &mut Budget::unlimited())?;
    let loaded = Atlas::load(atlas.export(&ExportOptions::default())?)?;
    assert!(loaded.zone("default", "Base").is_ok() && loaded.zone("farm", "pond").is_ok());

    let error = loaded.zone("farm", "pnod").unwrap_err();
    assert_eq!((error.code, error.field), (Code::ZoneNotFound, None));
    assert!(error.detail.contains("pnod"));
    Ok(())
}
