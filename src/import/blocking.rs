//! What blocks in one game, over the readers' own rules: the caller's `solid` and `not_solid`, and the engine's layers.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::collector::{Collector, Drawn};
use super::drawing::{Properties, Role, SOLID};
use crate::error::Result;
use crate::input::{nearest, quoted};

/// Of each kind of bearer. A person is to choose among them.
const MOST_CANDIDATES: usize = 64;
const CANDIDATES_IN_A_WARNING: usize = 12;
const LONGEST_CANDIDATE: usize = 64;
/// Further objects mostly repeat the marks of these.
const OBJECTS_SURVEYED: usize = 4096;

/// Whether the caller says that something blocks. `None` leaves that to the reader.
pub type Verdict = Option<bool>;

/// `not_solid` wins over `solid`.
pub fn either(one: Verdict, other: Verdict) -> Verdict {
    one.into_iter().chain(other).min()
}

/// What carries a mark. The marks that are likeliest to mean a wall come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearer {
    Tile,
    Layer,
    Object,
}

/// How a shape takes part in its engine's physics.
#[derive(Clone, Copy)]
pub struct Contact {
    /// A fixed shape stops a moving one if the two share a bit.
    pub bits: u64,
    /// Whether it would stop a mover that the level does not hold.
    pub by_default: bool,
}

/// The marks that have been met in a file.
#[derive(Default)]
pub struct Survey {
    candidates: [BTreeSet<String>; 3],
    matched_rules: HashSet<String>,
}

/// What the caller says of something with these names and properties, which become candidates.
pub fn judge(bearer: Bearer, names: &[String], properties: &Properties, out: &mut Collector) -> Result<Verdict> {
    out.spend((names.len() + properties.len()) * 16)?;
    let of_properties = properties.iter().filter_map(|(name, value)| match value {
        Value::Bool(true) => Some(name.clone()),
        Value::String(text) if !text.is_empty() => Some(format!("{name}={text}")),
        Value::Number(number) if bearer == Bearer::Tile && is_set(value) => Some(format!("{name}={number}")),
        _ => None,
    });
    let known = &mut out.survey.candidates[bearer as usize];
    let room = MOST_CANDIDATES - known.len();
    let is_useful = |mark: &String| (1..=LONGEST_CANDIDATE).contains(&mark.len()) && mark != SOLID;
    known.extend(names.iter().cloned().chain(of_properties).filter(is_useful).take(room));
    verdict(names, properties, out)
}

fn verdict(names: &[String], properties: &Properties, out: &mut Collector) -> Result<Verdict> {
    let (options, mut verdict) = (out.options, None);
    for (rules, blocks) in [(&options.solid, true), (&options.not_solid, false)] {
        for rule in rules {
            out.spend(4 * (names.len() + properties.len()))?;
            if is_met(rule, names, properties) {
                out.survey.matched_rules.insert(rule.clone());
                verdict = Some(blocks);
            }
        }
    }
    Ok(verdict)
}

fn is_met(rule: &str, names: &[String], properties: &Properties) -> bool {
    let is_met_by = |(name, value): (&String, &Value)| match rule.split_once('=') {
        Some((wanted, text)) => name.eq_ignore_ascii_case(wanted) && is_spelled(value, text),
        None => name.eq_ignore_ascii_case(rule) && is_set(value),
    };
    names.iter().any(|name| name.eq_ignore_ascii_case(rule)) || properties.iter().any(is_met_by)
}

/// Whether a property is anything but false, zero or empty.
fn is_set(value: &Value) -> bool {
    !value.is_null() && !["false", "0", ""].iter().any(|unset| is_spelled(value, unset))
}

fn is_spelled(value: &Value, text: &str) -> bool {
    match value {
        Value::Bool(value) => text.eq_ignore_ascii_case(&value.to_string()),
        Value::Number(number) => text.parse().ok() == number.as_f64(),
        Value::String(own) => own.eq_ignore_ascii_case(text),
        Value::Array(items) => items.iter().any(|item| is_spelled(item, text)),
        Value::Null | Value::Object(_) => false,
    }
}

/// Decides for each object of a level that has been read whether it is solid. Tiles are judged as they are read.
pub fn settle(out: &mut Collector) -> Result<()> {
    let mut drawn = std::mem::take(&mut out.drawn);
    let has_rules = !(out.options.solid.is_empty() && out.options.not_solid.is_empty());
    let surveyed = if out.level.format.is_level() { OBJECTS_SURVEYED } else { 0 };
    for index in (0..out.level.entries.len()).take(if has_rules { usize::MAX } else { surveyed }) {
        let drawn = drawn.binary_search_by_key(&index, |drawn| drawn.entry).ok().map(|at| &mut drawn[at]);
        let entry = &out.level.entries[index];
        if entry.skipped.is_some() || drawn.as_ref().is_some_and(|drawn| drawn.is_tiles) {
            continue;
        }
        let owner = drawn.as_ref().and_then(|drawn| drawn.owner.as_deref()).map(String::from);
        let (tags, names) =
            (entry.definition.tags.clone(), Vec::from_iter(entry.definition.name.iter().cloned().chain(owner)));
        let properties = serde_json::from_str(entry.definition.properties.json()).unwrap_or_default();
        let by_marks = judge(Bearer::Object, &tags, &properties, out)?;
        if let Some(blocks) = either(by_marks, verdict(&names, &Properties::new(), out)?) {
            set_solid(index, drawn, blocks, out);
        }
    }
    open_what_stops_no_mover(&mut drawn, out);
    out.drawn = drawn;
    advise(out);
    Ok(())
}

fn set_solid(entry: usize, drawn: Option<&mut Drawn>, blocks: bool, out: &mut Collector) {
    let tags = &mut out.level.entries[entry].definition.tags;
    tags.retain(|tag| tag != SOLID);
    tags.extend(blocks.then(|| SOLID.into()));
    if let Some(drawn) = drawn.filter(|drawn| blocks || drawn.role == Some(Role::Solid)) {
        drawn.is_forbidden = drawn.role != Some(Role::Solid);
        (drawn.role, drawn.contact) = (blocks.then_some(Role::Solid), None);
    }
}

/// A fixed shape is no wall if its layers keep it from all that moves in the level, as a camera's bounds do.
fn open_what_stops_no_mover(drawn: &mut [Drawn], out: &mut Collector) {
    let bits_of = |role| {
        let contacts = drawn.iter().filter(|it| it.role == Some(role)).filter_map(|it| it.contact);
        contacts.fold(0, |all, contact| all | contact.bits)
    };
    let movers = bits_of(Role::Body);
    // Movers that no wall stops, such as ghosts and bullets, say nothing of the others.
    let are_movers_typical = movers & bits_of(Role::Solid) != 0;
    let stops = |contact: Contact| if are_movers_typical { contact.bits & movers != 0 } else { contact.by_default };
    let mut opened = Vec::new();
    for solid in drawn.iter_mut().filter(|it| it.role == Some(Role::Solid) && !it.contact.is_none_or(stops)) {
        opened.push(solid.entry);
        set_solid(solid.entry, Some(solid), false, out);
    }
    if let Some(subject) = out.subject(&opened) {
        out.warn(format!(
            "{subject} not solid, being on a physics layer that stops nothing that moves here; --solid overrules that"
        ));
    }
}

/// Lists the candidates, and warns of a name that nothing has, and of a level with no walls.
fn advise(out: &mut Collector) {
    let Survey { candidates, matched_rules } = std::mem::take(&mut out.survey);
    let mut seen = HashSet::new();
    let candidates = Vec::from_iter(candidates.into_iter().flatten().filter(|mark| seen.insert(mark.clone())));
    let options = out.options;
    for rule in options.solid.iter().chain(&options.not_solid).filter(|rule| !matched_rules.contains(*rule)) {
        let nearest = nearest(rule, candidates.iter().map(String::as_str));
        let advice = nearest.map(|mark| format!("; did you mean {}?", quoted(mark))).unwrap_or_default();
        out.warn(format!("nothing in the file is marked {}{advice}", quoted(rule)));
    }
    let wants_walls = options.walkable || !out.level.tile_layers.is_empty();
    let has_walls = out.drawn.iter().any(|drawn| matches!(drawn.role, Some(Role::Solid | Role::Navigation)));
    if wants_walls && !has_walls && out.unread_walls.is_none() && !candidates.is_empty() {
        let listed = Vec::from_iter(candidates.iter().take(CANDIDATES_IN_A_WARNING).map(|mark| quoted(mark)));
        let warning = format!("the level has no walls; --solid says what blocks, such as {}", listed.join(", "));
        out.level.warnings.insert(0, warning);
    }
    out.level.candidates = candidates;
}
