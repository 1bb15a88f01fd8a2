//! An import that release 1ca6a4f stored is still recognised as its file's.
//!
//! `tests/fixtures/stores/release-1ca6a4f.*` hold these worlds:
//!
//! | world | made by |
//! |---|---|
//! | `default` | `--zones farm.json --zones market.tmx`, then `import fields.csv` |
//! | `town` | `import market.tmx --world town --prefix north-` |
//! | `edited` | `import market.tmx --world edited` |
//! | `uploaded` | an upload of `fields.csv` |
//! | `yard` | `import yard.tmx --world yard --walkable`, of an older version and then of this one |
//! | `old-match`, `match`, `replay` | a copy of the older `yard`, an edited copy of the newer, and a copy of that copy |
//! | `cave` | tiled and composed zones |
//!
//! In `default` and in `edited`, the market's `stall` was patched after its import, and `fish-stall-copy` is a duplicate
//! that only carries the market's `source`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::postgres::Database;
use super::{StoreFile, run, serve, stop};
use crate::harness::TestApp;

/// How a file reaches the server.
enum Way {
    ZonesFlag,
    Command(&'static [&'static str]),
    Upload(&'static str),
}

struct Import {
    /// The level, in the repository, and after it the files that it refers to.
    files: &'static [&'static str],
    way: Way,
    /// The text that one object of the level starts with, and the text that follows that object.
    object: (&'static str, &'static str),
    /// The world and id of that object's zone.
    zone: &'static str,
}

const IMPORTS: [Import; 5] = [
    Import {
        files: &["examples/farm.json"],
        way: Way::ZonesFlag,
        object: (r#""id": "barn""#, r#""id": "bridge""#),
        zone: "default/barn",
    },
    Import {
        files: &["tests/levels/csv/fields.csv"],
        way: Way::Command(&[]),
        object: ("\"POLYGON", "\"MULTIPOLYGON"),
        zone: "default/Meadow",
    },
    Import {
        files: &["tests/levels/tiled/market.tmx", "tests/levels/tiled/templates/stall.tx"],
        way: Way::Command(&["--world", "town", "--prefix", "north-"]),
        object: (r#"<object id="2""#, r#"<object id="3""#),
        zone: "town/north-stall",
    },
    Import {
        files: &["tests/levels/tiled/yard.tmx", "tests/levels/tiled/tiles/walls.tsx"],
        way: Way::Command(&["--world", "yard", "--walkable"]),
        object: (r#"<object id="1""#, r#"<object id="2""#),
        zone: "yard/Fence",
    },
    Import {
        files: &["tests/levels/csv/fields.csv"],
        way: Way::Upload("world=uploaded&source=fields.csv&tag=gis&point_radius=2"),
        object: ("\"POLYGON", "\"MULTIPOLYGON"),
        zone: "uploaded/Meadow",
    },
];

impl Import {
    /// Copies the files to a folder in which they can be edited, and gives the level's path there.
    fn check_out(&self, folder: &TempDir) -> PathBuf {
        for file in self.files {
            let copy = folder.path().join(file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(repository(file), copy).unwrap();
        }
        folder.path().join(self.files[0])
    }

    fn remove_object(&self, level: &Path) {
        let mut text = fs::read_to_string(level).unwrap();
        let (start, next) = self.object;
        text.replace_range(text.find(start).unwrap()..text.find(next).unwrap(), "");
        fs::write(level, text).unwrap();
    }

    /// Imports the level into the store, and gives all the zones that the store then has.
    fn repeat(&self, level: &Path, store: &str) -> BTreeMap<String, Value> {
        let path = level.to_str().unwrap();
        let app = match self.way {
            Way::ZonesFlag => TestApp::with_flags(&["--store", store, "--zones", path]),
            Way::Command(flags) => {
                let app = serve(store);
                run(TestApp::command(&["import", path, "--url", &app.url()]).args(flags));
                app
            }
            Way::Upload(query) => {
                let app = serve(store);
                app.request("POST", &format!("/import?{query}")).body(fs::read(level).unwrap()).send().expect(200);
                app
            }
        };
        all_zones(app)
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The summary of each zone, which has its revision, by `world/id`. Stops the server.
fn all_zones(app: TestApp) -> BTreeMap<String, Value> {
    let mut zones = BTreeMap::new();
    for world in app.get("/worlds").expect(200)["worlds"].as_array().unwrap() {
        let world = world["name"].as_str().unwrap();
        for zone in app.get(&format!("/zones?world={world}")).expect(200)["zones"].as_array().unwrap() {
            zones.insert(format!("{world}/{}", zone["id"].as_str().unwrap()), zone.clone());
        }
    }
    stop(app);
    zones
}

/// `store` is fresh from the release. With `unchanged_first`, each file is imported as it was before it loses its object.
fn assert_imports_are_recognised(store: &str, unchanged_first: bool) {
    let mut expected = all_zones(serve(store));
    for import in IMPORTS {
        let folder = tempfile::tempdir().unwrap();
        let level = import.check_out(&folder);
        if unchanged_first {
            assert_eq!(import.repeat(&level, store), expected, "the unchanged file of {}", import.zone);
        }
        import.remove_object(&level);
        expected.remove(import.zone).unwrap();
        assert_eq!(import.repeat(&level, store), expected, "the file without {}", import.zone);
    }
}

#[test]
fn in_sqlite_a_file_changes_only_what_it_has_lost() {
    for unchanged_first in [true, false] {
        let file = StoreFile::new();
        fs::copy(repository("tests/fixtures/stores/release-1ca6a4f.db"), &file.path).unwrap();
        assert_imports_are_recognised(&file.path, unchanged_first);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn in_postgres_a_file_changes_only_what_it_has_lost() {
    for unchanged_first in [true, false] {
        let database = Database::from_dump(&repository("tests/fixtures/stores/release-1ca6a4f.sql"));
        assert_imports_are_recognised(&database.url(), unchanged_first);
    }
}
