//! What `zonekeeper import` prints of the server's reply.

use std::fmt::Write as _;
use std::path::Path;

use serde::Deserialize;

use super::ImportFlags;
use crate::atlas::RecordedOptions;

/// Of each kind, unless `--all` is given.
const ROWS: usize = 30;

const OVERWRITTEN: &str = "overwritten: something else had changed it";

#[derive(Deserialize)]
pub struct Reply {
    zones: Vec<Stored>,
    deleted: Vec<String>,
    overwritten: Vec<String>,
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
    created: usize,
    changed: usize,
    copies: usize,
    pub earlier_options: Option<RecordedOptions>,
}

#[derive(Deserialize)]
struct Stored {
    id: String,
    tags: Vec<String>,
    area: f64,
    vertex_count: usize,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Skipped {
    name: String,
    reason: String,
}

pub fn report(path: &Path, reply: &Reply, flags: &ImportFlags) -> String {
    let Reply { zones, deleted, overwritten, skipped, warnings, created, changed, copies, .. } = reply;
    let most = if flags.all { usize::MAX } else { ROWS };
    let stored = zones.iter().map(|zone| {
        let tags = if zone.tags.is_empty() { String::new() } else { format!(", tags: {}", zone.tags.join(", ")) };
        let warning = zone.warnings.first().map(|warning| format!("; repaired: {warning}")).unwrap_or_default();
        (&zone.id, format!("{} vertices, area {}{tags}{warning}", zone.vertex_count, rounded(zone.area)))
    });
    let sections: [(_, _, Vec<_>); 4] = [
        ("stored", zones.len(), stored.take(most).collect()),
        ("deleted", deleted.len(), deleted.iter().take(most).map(|id| (id, "no longer in the file".into())).collect()),
        ("changed", overwritten.len(), overwritten.iter().take(most).map(|id| (id, OVERWRITTEN.into())).collect()),
        ("skipped", skipped.len(), skipped.iter().take(most).map(|row| (&row.name, row.reason.clone())).collect()),
    ];
    let names = sections.iter().flat_map(|(_, _, rows)| rows).map(|(name, _)| name.chars().count());
    let width = names.max().unwrap_or_default().min(40);
    let mut text = String::new();
    // Writing to a string cannot fail.
    for (kind, count, rows) in &sections {
        for (name, detail) in rows {
            let _ = writeln!(text, "{kind:7}  {:width$}  {}", printable(name), printable(detail));
        }
        if *count > rows.len() {
            let _ = writeln!(text, "{kind:7}  … and {} more; --all lists them", count - rows.len());
        }
    }
    for warning in warnings {
        let _ = writeln!(text, "warning  {}", printable(warning));
    }
    let _ = writeln!(
        text,
        "{}: {} zone{} ({created} new, {changed} changed), {} deleted, {} skipped{}{}",
        path.display(),
        zones.len(),
        if zones.len() == 1 { "" } else { "s" },
        deleted.len(),
        skipped.len(),
        if *copies > 0 { format!("; copies of worlds: {copies}") } else { String::new() },
        if flags.dry_run { "; a dry run, so nothing was stored" } else { "" }
    );
    text
}

/// To six significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// A level's names must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
