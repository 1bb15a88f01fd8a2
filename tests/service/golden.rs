//! The engine's golden answers, on this CPU. `.ci/targets` asks for the same on others.

#[path = "../golden/src/answers.rs"]
mod answers;

#[test]
fn the_engine_gives_the_golden_answers() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/answers.txt");
    let found = answers::answers().unwrap();
    if std::env::var_os("ZONEKEEPER_BLESS").is_some() {
        std::fs::write(path, &found).unwrap();
    }
    let golden = std::fs::read_to_string(path).unwrap();
    let changed: Vec<_> = found.lines().filter(|line| !golden.contains(line)).collect();
    assert!(found.lines().eq(golden.lines()), "these answers changed: {changed:#?}\nall of them:\n{found}");
}
