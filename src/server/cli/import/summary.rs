//! What `zonekeeper import --world-per-file` prints: one account of all its files.

use std::fmt::Write as _;
use std::path::Path;

use super::report::{OVERWRITTEN, Reply, Row, counted, ending, grouped, table};

/// Like rows of different files are one, and name the first of those.
pub fn summary(replies: &[(&Path, Reply)], failures: usize, is_dry_run: bool) -> String {
    let rows = |of_reply: &dyn Fn(&Reply) -> Vec<Row>| {
        let of_file = |(path, reply): &(&Path, Reply)| {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let named = move |(name, detail): Row| {
                (if name.is_empty() { file.clone() } else { format!("{file}: {name}") }, detail)
            };
            of_reply(reply).into_iter().map(named)
        };
        grouped(replies.iter().flat_map(of_file))
    };
    let listed = |ids: &[String], detail: &str| ids.iter().map(|id| (id.clone(), detail.into())).collect();
    let mut text = table(
        &[
            ("warning", rows(&|reply| reply.warnings.iter().map(|it| (String::new(), it.clone())).collect())),
            ("changed", rows(&|reply| listed(&reply.overwritten, OVERWRITTEN))),
            ("deleted", rows(&|reply| listed(&reply.deleted, "no longer in the file"))),
            ("skipped", rows(&|reply| reply.omissions(false).collect())),
        ],
        false,
    );
    let sum = |count: fn(&Reply) -> usize| replies.iter().map(|(_, reply)| count(reply)).sum::<usize>();
    text += &super::report::decoration_line(sum(Reply::decoration));
    // Writing to a string cannot fail.
    let _ = writeln!(
        text,
        "{}: {} ({} new, {} changed), {} deleted, {} skipped{}{}",
        counted(replies.len(), "world"),
        counted(sum(|reply| reply.zones.len()), "zone"),
        sum(|reply| reply.created),
        sum(|reply| reply.changed),
        sum(|reply| reply.deleted.len()),
        sum(|reply| reply.skipped.len()),
        if failures > 0 { format!("; {} failed", counted(failures, "file")) } else { String::new() },
        ending(is_dry_run)
    );
    text
}
