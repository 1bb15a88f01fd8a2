//! The manual's links lead somewhere, and so do the source's mentions of its pages.

use std::fs;
use std::path::Path;

use super::page::{Page, in_repository};

/// The names by which GitHub lets a link point at the page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    page.prose().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::manual().into_iter().chain(["CHANGELOG.md", "CONTRIBUTING.md"].map(Page::open)) {
        let prose = page.prose();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone().into() } else { Path::new(&page.path).with_file_name(file) };
            let target = target.to_str().unwrap();
            let has_anchor = || anchor.is_empty() || anchors(&Page::open(target)).iter().any(|found| found == anchor);
            if !(in_repository(target).exists() && has_anchor()) {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn each_page_that_the_source_names_exists() {
    let mut paths = ["src", "examples", ".ci", "clients/js/src", "clients/native", "clients/csharp/UnityPackage"]
        .map(in_repository)
        .to_vec();
    let mut mentions = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let names = text.split("docs/").skip(1).filter_map(|rest| Some(rest.split_once(".md")?.0));
        for name in names.filter(|name| name.chars().all(|letter| letter.is_alphabetic() || letter == '-')) {
            assert!(in_repository(&format!("docs/{name}.md")).exists(), "{} names docs/{name}.md", path.display());
            mentions += 1;
        }
    }
    assert!(mentions > 0);
}
