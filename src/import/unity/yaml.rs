//! Unity's YAML: one document per object, each under a header such as `--- !u!60 &202`.
//!
//! The headers are not valid YAML (`stripped` may follow the anchor), so documents are split here and parsed singly.

use std::borrow::Cow;
use std::fmt::Write;

use saphyr_parser::{Event, Parser};

use crate::error::Error;
use crate::import::refusal::{Reason, excerpt, invalid_line};

const MAX_DEPTH: usize = 64;
const ALIASES: &str = "YAML aliases (*name) are not allowed, and Unity never writes them";

pub struct Document<'a> {
    /// Absent if the header is not Unity's.
    pub id: Option<i64>,
    /// Whether the object only stands for one inside a prefab instance.
    pub stripped: bool,
    /// The line of the header.
    pub line: usize,
    pub body: &'a str,
    pub is_last: bool,
}

pub enum Fault {
    /// Not YAML, which is no matter in an object that is not needed.
    Syntax(Error),
    Refused(Error),
}

/// Text before the first header, other than directives and comments, is a document with no id.
pub fn documents(text: &str) -> impl Iterator<Item = Document<'_>> {
    let is_preamble = |line: &&str| line.trim().is_empty() || line.starts_with(['%', '#']);
    let (length, lines) = text
        .split_inclusive('\n')
        .take_while(is_preamble)
        .fold((0, 0), |(length, lines), line| (length + line.len(), lines + 1));
    let (mut rest, mut next_line) = (&text[length..], lines + 1);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let whole;
        (whole, rest) = rest.split_at(rest.find("\n---").map_or(rest.len(), |end| end + 1));
        let line = next_line;
        next_line += whole.bytes().filter(|&byte| byte == b'\n').count();
        let (header, body) =
            if whole.starts_with("---") { whole.split_once('\n').unwrap_or((whole, "")) } else { ("", whole) };
        let mut words = header.split_whitespace().skip(1);
        let tagged = words.next().is_some_and(|tag| tag.starts_with("!u!"));
        let id = words.next().filter(|_| tagged).and_then(|anchor| anchor.strip_prefix('&')?.parse().ok());
        Some(Document { id, stripped: words.next() == Some("stripped"), line, body, is_last: rest.is_empty() })
    })
}

/// A mapping or sequence that is open, with the length of the path that leads to it.
enum Frame {
    Mapping { path: usize, at_key: bool },
    Sequence { path: usize, next: usize },
}

impl Document<'_> {
    /// The name on the first line, such as `Transform`.
    pub fn class(&self) -> Option<&str> {
        Some(self.body.trim_start().lines().next()?.split_once(':')?.0)
    }

    /// Calls `visit` with each scalar and its path, spelled as in a prefab override: `m_Paths.Array.data[0].x`.
    pub fn walk(&self, mut visit: impl FnMut(&str, &str) -> Result<(), Reason>) -> Result<(), Fault> {
        let body = indent_closing_quotes(self.body);
        let (mut path, mut frames) = (String::new(), Vec::new());
        // The parser puts the end of the text on a line of its own.
        let line_of = |line: usize| self.line + line.min(body.lines().count());
        for event in Parser::new_from_str(&body) {
            let (event, span) = event.map_err(|cause| {
                let line = line_of(cause.marker().line());
                if cause.info().contains("unknown anchor") {
                    return Fault::Refused(invalid_line(line, ALIASES));
                }
                Fault::Syntax(invalid_line(line, format!("the YAML is broken or cut short: {}", excerpt(cause.info()))))
            })?;
            let refuse = |reason: &str| Fault::Refused(invalid_line(line_of(span.start.line()), reason));
            let scalar = match &event {
                Event::Alias(_) => return Err(refuse(ALIASES)),
                Event::MappingEnd | Event::SequenceEnd => {
                    frames.pop();
                    continue;
                }
                Event::Scalar(text, ..) => Some(&**text),
                Event::MappingStart(..) | Event::SequenceStart(..) => None,
                _ => continue,
            };
            // The outermost key is the class, which is no part of a path.
            let depth = frames.len();
            match frames.last_mut() {
                Some(Frame::Mapping { path: start, at_key }) => {
                    *at_key = !*at_key;
                    if !*at_key {
                        path.truncate(*start);
                        if depth > 1 {
                            // Only a sequence may put an index in a path, so that no index outruns the file.
                            let key = scalar.filter(|key| !key.contains('[')).unwrap_or("?");
                            path.extend([if *start > 0 { "." } else { "" }, key]);
                        }
                        if scalar.is_some() {
                            continue;
                        }
                    }
                }
                Some(Frame::Sequence { path: start, next }) => {
                    path.truncate(*start);
                    let _ = write!(path, ".Array.data[{next}]");
                    *next += 1;
                }
                None => {}
            }
            match scalar {
                Some(value) => visit(&path, value).map_err(|reason| refuse(&reason))?,
                None if depth == MAX_DEPTH => return Err(refuse("the YAML is nested too deeply")),
                None if matches!(event, Event::MappingStart(..)) => {
                    frames.push(Frame::Mapping { path: path.len(), at_key: true });
                }
                None => frames.push(Frame::Sequence { path: path.len(), next: 0 }),
            }
        }
        Ok(())
    }
}

/// Unity closes text that ends in a newline with a quote in the first column, which YAML forbids.
fn indent_closing_quotes(body: &str) -> Cow<'_, str> {
    if body.contains("\n'") { body.replace("\n'", "\n                '").into() } else { body.into() }
}

/// Splits `list.Array.data[3].x`, given `list`, into 3 and `.x`.
pub fn element<'a>(path: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, rest) = path.strip_prefix(list)?.strip_prefix(".Array.data[")?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}
