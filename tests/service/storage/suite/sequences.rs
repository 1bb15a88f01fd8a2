//! Random sequences of everything that can change a store, against a model of what each step may touch.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Backend, Servers};
use crate::harness::{TestApp, eventually};
use crate::storage::square;

const LEVEL: &str = "island";
const MATCHES: [&str; 4] = ["m0", "m1", "m2", "m3"];
const STEPS: usize = 250;

/// Two files of one name, and the one that `--zones` loads. Each has a path and a prefix.
const FILES: [(&str, &str); 3] = [("forest/level.json", "forest-"), ("cave/level.json", "cave-"), ("base.json", "")];
const LOADED: usize = 2;

/// A square. No two writes use the same side, so a side also says which write a zone is from.
#[derive(Clone, Debug, PartialEq)]
struct Zone {
    side: usize,
    source: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct World {
    zones: BTreeMap<String, Zone>,
    copy_of: Option<String>,
    expires: bool,
}

type Worlds = BTreeMap<String, World>;

/// A version of a file: the side of each id, prefix included.
type Version = BTreeMap<String, usize>;

struct File {
    path: PathBuf,
    prefix: &'static str,
    on_disk: Version,
    /// What it has put in the store.
    made: Version,
}

struct Run {
    backend: Backend,
    servers: Option<Servers>,
    random: StdRng,
    sides: usize,
    files: Vec<File>,
    /// The version of `base.json` that the store last saw.
    loaded: Version,
    worlds: Worlds,
    expired: BTreeSet<String>,
    backups: Vec<(String, Worlds)>,
    /// The rare outcomes that the sequence has met.
    seen: BTreeSet<&'static str>,
}

pub(super) fn no_acknowledged_write_vanishes_unless_a_later_command_names_it(backend: Backend) {
    let folder = tempfile::tempdir().unwrap();
    let file = |(index, (path, prefix)): (usize, (&str, &'static str))| {
        // Nothing touches the first zone of a file, so the level always exists.
        let on_disk = Version::from([(format!("{prefix}anchor"), index + 1)]);
        File { path: folder.path().join(path), prefix, on_disk, made: Version::new() }
    };
    let seed = match backend {
        Backend::Memory => 1,
        Backend::Sqlite(_) => 2,
        Backend::Postgres(_) => 3,
    };
    let mut run = Run {
        backend,
        servers: None,
        random: StdRng::seed_from_u64(seed),
        sides: FILES.len(),
        files: FILES.into_iter().enumerate().map(file).collect(),
        loaded: Version::new(),
        worlds: Worlds::from([(LEVEL.into(), World::default())]),
        expired: BTreeSet::new(),
        backups: Vec::new(),
        seen: BTreeSet::new(),
    };
    (0..FILES.len()).for_each(|file| run.edit_file(file));
    run.restart();
    (0..LOADED).for_each(|file| run.import(file));

    let mut wanted = BTreeSet::from(["an import deleted", "a write to an expired world", "a restore made a copy"]);
    wanted.extend(["a restore mended a copy", "an import overwrote"]);
    if !matches!(run.backend, Backend::Memory) {
        wanted.extend(["a start applied", "a start kept a write"]);
    }
    for step in 0..4 * STEPS {
        if step >= STEPS && wanted.is_subset(&run.seen) {
            break;
        }
        let file = run.random.random_range(0..FILES.len());
        match run.random.random_range(0..20) {
            0..7 => run.write_zone(),
            7..10 => run.edit_file(file),
            10..12 => run.import(file),
            12 => run.restart(),
            13..16 => run.copy(),
            16 => run.end_match(),
            17 => run.back_up(),
            18 => run.restore(),
            _ => {
                run.edit_file(LOADED);
                run.restart();
            }
        }
        run.check(step);
    }
    assert_eq!(Vec::from_iter(wanted.difference(&run.seen)), [] as [&&str; 0], "the sequence should meet these");
}

impl File {
    fn source(&self) -> Option<String> {
        Some(self.path.file_name()?.to_str()?.into())
    }
}

impl Run {
    fn app(&self) -> &TestApp {
        self.servers.as_ref().unwrap().get(self.sides)
    }

    fn new_side(&mut self) -> usize {
        self.sides += 1;
        self.sides
    }

    fn level(&mut self) -> &mut BTreeMap<String, Zone> {
        &mut self.worlds.get_mut(LEVEL).unwrap().zones
    }

    fn any_id(&mut self, file: usize) -> String {
        format!("{}z{}", self.files[file].prefix, self.random.random_range(0..4))
    }

    /// Puts, patches, duplicates or deletes a zone, in the level or in a match.
    fn write_zone(&mut self) {
        let names = self.worlds.keys().chain(&self.expired).map(String::as_str).chain([LEVEL; 3]);
        let name = names.choose(&mut self.random).unwrap().to_owned();
        let file = self.random.random_range(0..FILES.len());
        let (id, side, kind) = (self.any_id(file), self.new_side(), self.random.random_range(0..5));
        let (app, path) = (self.servers.as_ref().unwrap().get(side), format!("/zones/{id}?world={name}"));
        let Some(World { zones, .. }) = self.worlds.get_mut(&name) else {
            app.put(&path, &square(side)).expect_error(404, "world_not_found");
            self.seen.insert("a write to an expired world");
            return;
        };
        let (reply, old) = match (kind, zones.get(&id).cloned()) {
            (0, _) => (app.put(&path, &square(side)), zones.insert(id, Zone { side, source: None })),
            (_, None) => return,
            (1 | 2, Some(old)) => (app.patch(&path, &square(side)), zones.insert(id, Zone { side, ..old })),
            (3, Some(_)) => (app.delete(&path), zones.remove(&id)),
            (_, Some(Zone { source, .. })) => {
                let duplicate = json!({"source": source, "rect": square(side)["rect"]});
                let id = format!("duplicate-{}", side % 3);
                (app.put(&format!("/zones/{id}?world={name}"), &duplicate), zones.insert(id, Zone { side, source }))
            }
        };
        assert_eq!((reply.status < 300, reply.status == 201), (true, old.is_none()), "{}", reply.text());
    }

    fn edit_file(&mut self, index: usize) {
        for _ in 0..2 {
            let (id, side) = (self.any_id(index), self.new_side());
            let version = &mut self.files[index].on_disk;
            let _ = if self.random.random_bool(0.3) { version.remove(&id) } else { version.insert(id, side) };
        }
        let File { path, prefix, on_disk, .. } = &self.files[index];
        let zone = |(id, &side): (&String, &usize)| json!({"id": id[prefix.len()..], "rect": square(side)["rect"]});
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, json!({"world": LEVEL, "zones": Value::from_iter(on_disk.iter().map(zone))}).to_string())
            .unwrap();
    }

    /// An import names the zones that the file has, and those that it made and that still say so.
    fn import(&mut self, index: usize) {
        let (file, level) = (&self.files[index], &self.worlds[LEVEL].zones);
        let (source, version, made) = (file.source(), file.on_disk.clone(), file.made.clone());
        let arguments = ["import", file.path.to_str().unwrap(), "--prefix", file.prefix, "--url", &self.app().url()];
        let output = TestApp::command(&arguments).output().unwrap();
        let is_taken = |id: &String| !made.contains_key(id) && level.get(id).is_some_and(|zone| zone.source != source);
        assert_eq!(output.status.success(), !version.keys().any(is_taken), "{output:?}");
        if !output.status.success() {
            return;
        }
        for id in made.keys().filter(|id| !version.contains_key(*id)) {
            if self.level().get(id).is_some_and(|zone| zone.source == source) {
                self.level().remove(id);
                self.seen.insert("an import deleted");
            }
        }
        let mut overwritten = 0;
        for (id, &side) in &version {
            let old = self.level().insert(id.clone(), Zone { side, source: source.clone() });
            overwritten += usize::from(old.is_some_and(|old| old.side != side && Some(&old.side) != made.get(id)));
        }
        assert_eq!(String::from_utf8(output.stdout).unwrap().matches("overwritten").count(), overwritten);
        self.seen.extend((overwritten > 0).then_some("an import overwrote"));
        if index == LOADED {
            self.loaded = version.clone();
        }
        self.files[index].made = version;
    }

    /// A start names only the zones that have changed in the file, and that nothing else has touched.
    fn restart(&mut self) {
        if matches!(self.backend, Backend::Memory) && self.servers.is_some() {
            return;
        }
        let flags = ["--zones", self.files[LOADED].path.to_str().unwrap()];
        let servers = match self.servers.take() {
            Some(servers) => self.backend.restart(servers, &flags),
            None => self.backend.start(&flags),
        };
        servers.0.iter().for_each(|app| app.allow_warning("clashes with another write"));
        self.servers = Some(servers);

        let (source, File { on_disk, made, .. }) = (self.files[LOADED].source(), &mut self.files[LOADED]);
        let level = &mut self.worlds.get_mut(LEVEL).unwrap().zones;
        for id in BTreeSet::from_iter(on_disk.keys().chain(self.loaded.keys()).cloned()) {
            let (now, before) = (on_disk.get(&id).copied(), self.loaded.get(&id).copied());
            let stored = level.get(&id).map(|zone| zone.side);
            if now == before {
                continue;
            }
            let is_applied = stored == before || stored.is_some() && stored == made.get(&id).copied() || stored == now;
            self.seen.insert(if is_applied { "a start applied" } else { "a start kept a write" });
            match now {
                Some(side) if is_applied => {
                    level.insert(id.clone(), Zone { side, source: source.clone() });
                    made.insert(id.clone(), side);
                    self.loaded.insert(id, side);
                }
                Some(side) => self.loaded.extend(before.map(|_| (id, side))),
                None => {
                    level.retain(|other, _| *other != id || !is_applied);
                    made.remove(&id);
                    self.loaded.remove(&id);
                }
            }
        }
    }

    fn copy(&mut self) {
        let name = *MATCHES.choose(&mut self.random).unwrap();
        let original = self.worlds.keys().map(String::as_str).chain([LEVEL]).choose(&mut self.random).unwrap();
        if !self.worlds.contains_key(name) {
            self.app().put(&format!("/worlds/{name}"), &json!({"copy_of": original, "ttl": 3600})).expect(201);
            let copy =
                World { zones: self.worlds[original].zones.clone(), copy_of: Some(original.into()), expires: true };
            self.worlds.insert(name.into(), copy);
            self.expired.remove(name);
        }
    }

    fn end_match(&mut self) {
        let Some(name) = self.worlds.keys().filter(|name| *name != LEVEL).choose(&mut self.random).cloned() else {
            return;
        };
        let path = format!("/worlds/{name}");
        self.worlds.remove(&name);
        if self.random.random_bool(0.3) {
            self.app().delete(&path).expect(204);
        } else {
            self.app().put(&path, &json!({"ttl": 0.001})).expect(200);
            eventually("the match expires", || self.app().get(&path).status == 404);
            self.expired.insert(name);
        }
    }

    /// Also restores the backup into an empty store, which must then be the same, and share as much.
    fn back_up(&mut self) {
        let format = *["zones", "geojson"].choose(&mut self.random).unwrap();
        let backup = self.app().get(&format!("/export?world=*&format={format}")).text();
        let empty = TestApp::start();
        empty.request("POST", "/import?source=backup.json").body(backup.clone()).send().expect(200);
        assert_eq!(worlds_of(&empty), self.worlds);
        assert!(empty.metric("zonekeeper_zones") <= self.app().metric("zonekeeper_zones"));
        self.backups.push((backup, self.worlds.clone()));
    }

    /// A restore names the zones of its backup, and deletes nothing.
    fn restore(&mut self) {
        let Some((backup, worlds)) = self.backups.choose(&mut self.random).cloned() else { return };
        self.app().request("POST", "/import?source=backup.json").body(backup).send().expect(200);
        for (name, world) in worlds {
            self.expired.remove(&name);
            match self.worlds.get_mut(&name) {
                Some(live) => {
                    let differs = world.zones.iter().any(|(id, zone)| live.zones.get(id) != Some(zone));
                    self.seen.extend((differs && name != LEVEL).then_some("a restore mended a copy"));
                    live.zones.extend(world.zones);
                }
                None => {
                    self.seen.insert("a restore made a copy");
                    self.worlds.insert(name, world);
                }
            }
        }
    }

    fn check(&self, step: usize) {
        let servers = &self.servers.as_ref().unwrap().0;
        let cursor = |app: &TestApp| app.get("/changes?world=none").expect(200)["cursor"].take();
        eventually("the replicas agree", || servers.iter().all(|app| cursor(app) == cursor(&servers[0])));
        for app in servers {
            assert_eq!(worlds_of(app), self.worlds, "step {step}");
            assert!(!app.log().contains("read every zone again"), "a replica lost its way in the log");
        }
    }
}

fn worlds_of(app: &TestApp) -> Worlds {
    let text = |value: &Value| value.as_str().map(String::from);
    let list = |path: &str, field: &str| app.get(path).expect(200)[field].as_array().unwrap().clone();
    let zone = |zone: Value| {
        let side = zone["bounds"]["max"]["x"].as_f64().unwrap() as usize;
        (text(&zone["id"]).unwrap(), Zone { side, source: text(&zone["source"]) })
    };
    let world = |world: Value| {
        let name = text(&world["name"]).unwrap();
        let zones = list(&format!("/zones?world={name}"), "zones").into_iter().map(zone).collect();
        (name, World { zones, copy_of: text(&world["copy_of"]), expires: world["expires_at"].is_string() })
    };
    list("/worlds", "worlds").into_iter().map(world).collect()
}
