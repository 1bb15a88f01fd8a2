//! What `zonekeeper import` prints of the server's reply. What needs attention comes first.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::path::Path;

use serde::Deserialize;

use super::ImportFlags;
use crate::atlas::RecordedOptions;

/// Of each kind, unless `--all` is given.
const ROWS: usize = 30;

/// A name, and what is said of it.
pub type Row = (String, String);

#[derive(Deserialize)]
pub struct Reply {
    pub zones: Vec<Stored>,
    deleted: Vec<String>,
    overwritten: Vec<String>,
    skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    created: usize,
    changed: usize,
    copies: usize,
    pub earlier_options: Option<RecordedOptions>,
}

#[derive(Deserialize)]
pub struct Stored {
    pub world: String,
    pub id: String,
    tags: Vec<String>,
    area: f64,
    vertex_count: usize,
    link: Option<serde::de::IgnoredAny>,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Skipped {
    name: String,
    reason: String,
    #[serde(default)]
    decoration: bool,
}

impl Reply {
    pub fn overwritten_rows(&self) -> Vec<Row> {
        self.overwritten.iter().map(|id| (id.clone(), "overwritten: something else had changed it".into())).collect()
    }

    pub fn deleted_rows(&self) -> Vec<Row> {
        self.deleted.iter().map(|id| (id.clone(), "no longer in the file".into())).collect()
    }

    pub fn omissions(&self, with_decoration: bool) -> impl Iterator<Item = Row> {
        let listed = self.skipped.iter().filter(move |skipped| with_decoration || !skipped.decoration);
        listed.map(|skipped| (skipped.name.clone(), skipped.reason.clone()))
    }

    pub fn decoration(&self) -> usize {
        self.skipped.iter().filter(|skipped| skipped.decoration).count()
    }
}

pub fn report(path: &Path, reply: &Reply, flags: &ImportFlags) -> String {
    let Reply { zones, warnings, copies, .. } = reply;
    // `walkable` is the last zone, and must not be lost among the others.
    let (wholes, parts): (Vec<_>, Vec<_>) =
        zones.iter().partition(|it| zones.len() > ROWS && it.id.ends_with("walkable"));
    let stored = wholes.into_iter().chain(parts).map(|zone| {
        let tags = if zone.tags.is_empty() { String::new() } else { format!(", tags: {}", zone.tags.join(", ")) };
        let repair = zone.warnings.iter().find(|warning| !warning.starts_with("compose["));
        let warning = repair.map(|warning| format!("; repaired: {warning}")).unwrap_or_default();
        let size = format!("{} vertices, area {}", zone.vertex_count, rounded(zone.area));
        (zone.id.clone(), format!("{}{tags}{warning}", if zone.link.is_some() { "a link" } else { &size }))
    });

    let [store, change, delete] =
        if flags.dry_run { ["store", "change", "delete"] } else { ["stored", "changed", "deleted"] };
    let mut text: String = warnings.iter().map(|warning| format!("warning  {}\n", printable(warning))).collect();
    text += &table(
        &[
            (change, reply.overwritten_rows()),
            (delete, reply.deleted_rows()),
            ("skipped", if flags.all { reply.omissions(true).collect() } else { grouped(reply.omissions(false)) }),
            (store, stored.collect()),
        ],
        flags.all,
    );
    text += &decoration_line(if flags.all { 0 } else { reply.decoration() });
    let remark = if *copies > 0 { format!("; copies of worlds: {copies}") } else { String::new() };
    text + &last_line(&path.display().to_string(), &[reply], &remark, flags.dry_run)
}

/// The totals of some replies.
pub fn last_line(subject: &str, replies: &[&Reply], remark: &str, is_dry_run: bool) -> String {
    let sum = |count: fn(&Reply) -> usize| replies.iter().map(|reply| count(reply)).sum::<usize>();
    format!(
        "{subject}: {} ({} new, {} changed), {} deleted, {} skipped{remark}{}\n",
        counted(sum(|reply| reply.zones.len()), "zone"),
        sum(|reply| reply.created),
        sum(|reply| reply.changed),
        sum(|reply| reply.deleted.len()),
        sum(|reply| reply.skipped.len()),
        if is_dry_run { "; a dry run, so nothing was written" } else { "" }
    )
}

/// One row for all that have the same detail, so that a hundred of one kind hide no other.
pub fn grouped(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let (mut groups, mut places) = (Vec::<(Row, usize)>::new(), HashMap::new());
    for row in rows {
        let place = *places.entry(row.1.clone()).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, more)) => *more += 1,
            None => groups.push((row, 0)),
        }
    }
    let row = |((first, detail), more)| (if more > 0 { format!("{first} and {more} more") } else { first }, detail);
    groups.into_iter().map(row).collect()
}

/// Each section is a word for its kind, and its rows.
pub fn table(sections: &[(&str, Vec<Row>)], lists_all: bool) -> String {
    let most = if lists_all { usize::MAX } else { ROWS };
    let names = sections.iter().flat_map(|(_, rows)| rows.iter().take(most)).map(|(name, _)| name.chars().count());
    let width = names.max().unwrap_or_default().min(40);
    let mut text = String::new();
    for (kind, rows) in sections {
        for (name, detail) in rows.iter().take(most) {
            let _ = writeln!(text, "{kind:7}  {:width$}  {}", printable(name), printable(detail));
        }
        if rows.len() > most {
            let _ = writeln!(text, "{kind:7}  … and {} more; --all lists them", rows.len() - most);
        }
    }
    text
}

pub fn decoration_line(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("skipped  decoration: {count}, such as layers with no walls; --all lists them\n"),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To six significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// A level's names must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
