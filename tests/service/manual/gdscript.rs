//! The manual's GDScript, changed for Godot 3 as its table says, walks on the real server.

use std::fs;
use std::process::Command;

use super::page::Page;
use crate::harness::TestApp;

const PROJECT: &str = "[application]\nrun/main_scene=\"res://main.tscn\"\n[autoload]\nZones=\"*res://zones.gd\"\n";
const SCENE: &str = "[gd_scene load_steps=2 format=2]\n[ext_resource path=\"res://main.gd\" type=\"Script\" id=1]\n\
    [node name=\"Main\" type=\"Node\"]\nscript = ExtResource( 1 )\n";

/// Makes the changes in the page's table, where `…` stands for the rest of a line but its last bracket.
fn for_godot_3(script: &str, page: &Page) -> String {
    let table = page.text.split_once("| Godot 4 | Godot 3 |").unwrap().1.lines().skip(2);
    let changes: Vec<Vec<&str>> = table.take_while(|row| !row.is_empty()).map(|row| row.split('`').collect()).collect();
    let changed = |line: String, change: &Vec<&str>| match change[1].split_once('…') {
        None => line.replace(change[1], change[3]),
        Some((start, end)) => match line.split_once(start) {
            Some((before, rest)) => before.to_owned() + &change[3].replace('…', rest.strip_suffix(end).unwrap()),
            None => line,
        },
    };
    script.lines().map(|line| changes.iter().fold(line.to_owned(), changed) + "\n").collect()
}

#[test]
#[ignore = "needs godot3-server, as the other tests against the engines do"]
fn engines_godot_runs_the_scripts() {
    let (app, folder, page) = (TestApp::start(), tempfile::tempdir().unwrap(), Page::open("docs/clients.md"));
    let blocks = page.blocks().into_iter().filter(|block| block.language == "gdscript");
    let scripts: Vec<String> = blocks.map(|block| for_godot_3(block.text, &page)).collect();
    let [autoload, main] = scripts.try_into().expect("two scripts");
    let (autoload, main) = (autoload.replace("http://127.0.0.1:8080", &app.url()), main + "\tget_tree().quit()\n");
    for (name, text) in [("project.godot", PROJECT), ("main.tscn", SCENE), ("zones.gd", &autoload), ("main.gd", &main)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }

    let mut godot = Command::new("timeout");
    godot.args(["60", "godot3-server", "--path"]).arg(folder.path()).env("HOME", folder.path());
    let output = godot.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let walk: Vec<&str> = printed.lines().filter(|line| line.starts_with('(')).collect();
    assert!(matches!(walk[..], ["(20, 20)", _]), "{printed}{}", String::from_utf8_lossy(&output.stderr));
}
