//! What `zonekeeper import --world-per-file` prints: one account of all its files.

use std::path::Path;

use super::report::{Reply, Row, counted, decoration_line, grouped, last_line, table};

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
    let table = table(
        &[
            ("warning", rows(&|reply| reply.warnings.iter().map(|it| (String::new(), it.clone())).collect())),
            ("changed", rows(&Reply::overwritten_rows)),
            ("deleted", rows(&Reply::deleted_rows)),
            ("skipped", rows(&|reply| reply.omissions(false).collect())),
        ],
        false,
    );
    let replies = Vec::from_iter(replies.iter().map(|(_, reply)| reply));
    let decoration = decoration_line(replies.iter().map(|reply| reply.decoration()).sum());
    let remark = if failures > 0 { format!("; {} failed", counted(failures, "file")) } else { String::new() };
    table + &decoration + &last_line(&counted(replies.len(), "world"), &replies, &remark, is_dry_run)
}
