//! Levels that refer to other files. The input is up to three files, separated by form feeds; the first is the level.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;
use zonekeeper::internals::read_file;

const NAMES: [&str; 3] = ["a", "b", "c"];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("project.godot"), "").unwrap();
    fs::create_dir_all(folder.path().join("ProjectSettings")).unwrap();
    fs::create_dir_all(folder.path().join("Assets")).unwrap();
    for name in NAMES {
        let meta = folder.path().join(format!("Assets/{name}.prefab.meta"));
        fs::write(meta, format!("guid: {}\n", name.repeat(32))).unwrap();
    }
    folder
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    // No reference may lead out of the folder, however it is spelled.
    if ["..", "\"/", "'/", "///", "\\", "&#", "\0"].iter().any(|way_out| input.contains(way_out)) {
        return;
    }
    let mut files = input.split('\x0c');
    for name in NAMES {
        let text = files.next().unwrap_or_default();
        if text.starts_with('+') || text.contains("%2") || text.contains("%5") {
            return;
        }
        for path in [format!("{name}.tscn"), format!("Assets/{name}.prefab")] {
            fs::write(FOLDER.path().join(path), text).unwrap();
        }
    }
    zonekeeper_fuzz::check(read_file(&FOLDER.path().join("a.tscn"), &zonekeeper_fuzz::limits()));
});
