//! The manual's commands work, and give the replies that it shows. Every block of code in it is run by some test.

mod gdscript;
mod links;
mod page;
mod terminal;

use self::page::{Block, Page, read};
use self::terminal::Terminal;

/// Its commands need a database, so the tests of PostgreSQL run them.
const REPLICAS: &str = "docs/replicas.md";

/// The tests that have a copy of each block of C#.
const CSHARP_TESTS: &str = "clients/csharp/Tests/ManualTests.cs";

/// Who runs a block.
#[derive(PartialEq)]
enum Runner {
    Terminal,
    /// It is copied into [`CSHARP_TESTS`].
    Copy,
    /// This file takes the block from its page.
    File(&'static str),
    /// It is a picture.
    Nobody,
}

fn runner(page: &Page, block: &Block) -> Runner {
    match (block.language, page.path.as_str()) {
        ("sh", "docs/operations.md") if block.text.starts_with("docker ") => Runner::File(".ci/container"),
        ("sh" | "console" | "json", _) => Runner::Terminal,
        ("csharp", _) => Runner::Copy,
        ("js", _) => Runner::File("clients/js/tests/manual.test.js"),
        ("c", "docs/in-process.md") => Runner::File(".ci/release"),
        ("gdscript", "docs/clients.md") => Runner::File("tests/service/manual/gdscript.rs"),
        ("rust", "docs/library.md") => Runner::File("src/lib.rs"),
        ("text", "docs/architecture.md") => Runner::Nobody,
        (language, path) => panic!("no test runs this block of {language:?} in {path}:\n{}", block.text),
    }
}

/// Types the page's commands from top to bottom, beside a server that starts with the example farm.
fn follow(page: &Page, mut terminal: Terminal) {
    let mut served = page.text.clone();
    let blocks = page.blocks().into_iter().filter(|block| runner(page, block) == Runner::Terminal);
    let results: Vec<_> = blocks.map(|block| (block.span.clone(), terminal.run(&block))).collect();
    for (span, result) in results.into_iter().rev() {
        served.replace_range(span, &result);
    }
    if std::env::var_os("ZONEKEEPER_BLESS").is_some() {
        return page.write(&served);
    }
    let difference = served.lines().zip(page.text.lines()).find(|(served, shown)| served != shown);
    assert!(served == page.text, "{}: {difference:#?}; run `ZONEKEEPER_BLESS=1 cargo test manual`", page.path);
}

pub fn follow_the_page_on_replicas(database_url: &str) {
    follow(&Page::open(REPLICAS), Terminal::with_database(database_url));
}

#[test]
fn each_command_works_and_prints_what_is_shown() {
    for page in Page::manual().iter().filter(|page| page.path != REPLICAS) {
        follow(page, Terminal::new());
    }
}

#[test]
fn every_other_block_is_run_by_another_test() {
    let unindented = |code: &str| code.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let copies = unindented(&read(CSHARP_TESTS)).replace("Server.Url", "\"http://127.0.0.1:8080\"");
    for page in Page::manual() {
        for block in page.blocks() {
            match runner(&page, &block) {
                Runner::Copy => {
                    assert!(copies.contains(&unindented(block.text)), "{CSHARP_TESTS} lacks {}", block.text)
                }
                Runner::File(file) => assert!(read(file).contains(&page.path), "{file} does not read {}", page.path),
                Runner::Terminal | Runner::Nobody => {}
            }
        }
    }
}
