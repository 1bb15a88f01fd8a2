//! Gives each object of a file its id, in such a way that editing one object renames no other.
//!
//! A name that is unique in its file is the id. A repeated or missing one gets the editor's key for the object as a
//! suffix, or failing that a count. That alone would rename a zone whenever its name became, or ceased to be, repeated,
//! so an object that is stored already keeps the id that it has, and some kinds of object give way to the others.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::drawing::SOLID;
use super::encoding::to_hex;
use super::level::{Entry, WalkablePart};
use super::refusal::invalid_file;
use crate::error::Result;
use crate::zone::{Composition, Step, Zone, ZoneId, ZoneShape};

const MAX_CHARACTERS: usize = 128;
/// A dash and sixteen hexadecimal digits.
const DIGEST_CHARACTERS: usize = 17;
const NAMELESS: &str = "zone";

/// Sets the id of every entry of one world that is not skipped. `stored` is that world's zones from the same source.
///
/// Returns the ids of the stored zones that belong to skipped objects.
pub fn assign(entries: &mut [&mut Entry], prefix: &str, stored: &[&Zone]) -> Result<HashSet<ZoneId>> {
    let names = stored.iter().filter_map(|zone| Some((zone.name()?, zone.id())));
    let untrimmed = names.filter(|(name, id)| has_untrimmed_id(name, prefix, id)).map(|(name, _)| name).collect();
    let mut namer = Namer { prefix, untrimmed, taken: HashSet::new(), next_count: HashMap::new() };
    for id in entries.iter_mut().filter_map(|entry| entry.definition.id.as_mut()) {
        *id = ZoneId::parse(&format!("{prefix}{id}"))?;
        if !namer.taken.insert(id.clone()) {
            return Err(invalid_file(format!("the file has two zones with the id \"{id}\" in one world")));
        }
    }
    prefix_steps(entries, prefix, &namer.taken);
    let mut spared = of_skipped_keys(entries, stored);
    namer.taken.extend(spared.iter().cloned());

    let mut unnamed: Vec<(&mut Entry, String)> = Vec::new();
    // For each plain id, how many objects want it: of those that do not give way, and of all.
    let mut uses: HashMap<String, [usize; 2]> = HashMap::new();
    // A skipped object with no key holds its place in the count only if a stored zone would otherwise be lost.
    let mut vacancies: HashMap<String, usize> = HashMap::new();
    for zone in stored.iter().filter(|zone| zone.source_object().is_none()) {
        *vacancies.entry(namer.plain(zone.name())).or_default() += 1;
    }
    let mut known = Known::new(stored);
    for entry in entries.iter_mut() {
        let (name, key) = (entry.definition.name.as_deref(), entry.definition.source_object.as_deref());
        let plain = namer.plain(name);
        if entry.skipped.is_none() {
            let [firm, all] = uses.entry(plain.clone()).or_default();
            *firm += usize::from(!entry.traits.gives_way);
            *all += 1;
            if let Some(vacancies) = vacancies.get_mut(&plain).filter(|_| key.is_none()) {
                *vacancies = vacancies.saturating_sub(1);
            }
        }
        if entry.definition.id.is_some() || (entry.skipped.is_some() && key.is_some()) {
            continue;
        }
        let stem: String = plain.chars().take(MAX_CHARACTERS - DIGEST_CHARACTERS).collect();
        match key.and_then(|key| known.take(key, name)).filter(|zone| zone.id().as_str().starts_with(&stem)) {
            Some(zone) if namer.taken.insert(zone.id().clone()) => entry.definition.id = Some(zone.id().clone()),
            _ => unnamed.push((entry, plain)),
        }
    }
    unnamed.retain(|(entry, plain)| {
        if entry.skipped.is_none() {
            return true;
        }
        let Some(left) = vacancies.get_mut(plain).filter(|left| **left > 0) else { return false };
        *left -= 1;
        true
    });

    // Plain names go first, so that no suffix takes one: `Pond` twice must not rename `Pond-2`.
    unnamed.sort_by_key(|(entry, _)| entry.traits.gives_way);
    for (entry, plain) in &mut unnamed {
        let [firm, all] = uses.get(plain).copied().unwrap_or_default();
        let is_unique = if entry.traits.gives_way { all == 1 } else { firm == 1 };
        let definition = &mut entry.definition;
        if definition.source_object.is_none() || (definition.name.is_some() && is_unique) {
            definition.id = namer.claim(plain.clone())?;
        }
    }
    for (entry, plain) in unnamed {
        let definition = &mut entry.definition;
        let id = match definition.id.take() {
            Some(id) => id,
            None => {
                namer.claim_counted(with_key(plain, definition.name.as_deref(), definition.source_object.as_deref()))?
            }
        };
        if entry.skipped.is_some() {
            spared.insert(id.clone());
        }
        definition.id = Some(id);
    }
    write_walkable_steps(entries);
    Ok(spared)
}

/// Gives the zone `walkable`, if there is one, the ids of its parts.
fn write_walkable_steps(entries: &mut [&mut Entry]) {
    let is = |entry: &Entry, part| entry.traits.walkable == Some(part);
    let Some(whole) =
        entries.iter().position(|entry| is(entry, WalkablePart::Whole) || is(entry, WalkablePart::Whole3d))
    else {
        return;
    };
    let ids_of = |part| -> Vec<String> {
        entries
            .iter()
            .filter(|entry| is(entry, part))
            .filter_map(|entry| Some(entry.definition.id.as_ref()?.to_string()))
            .collect()
    };
    // The lowest sheet of a navigation mesh comes first in the file, and the last to be added gives a point's height.
    let (mut ground, obstacles) = (ids_of(WalkablePart::Ground), ids_of(WalkablePart::Obstacle));
    ground.reverse();
    let mut steps = vec![Step::add(ground)];
    if is(entries[whole], WalkablePart::Whole) {
        steps.push(Step::subtract_tag([SOLID]));
    } else if !obstacles.is_empty() {
        steps.push(Step::subtract(obstacles));
    }
    entries[whole].definition.shape = ZoneShape::Composed(Composition { steps, weld: 0.0 });
}

/// Where a composed zone names a zone that the file itself defines, the name takes the prefix as that zone's id does.
fn prefix_steps(entries: &mut [&mut Entry], prefix: &str, ids: &HashSet<ZoneId>) {
    for entry in entries {
        let ZoneShape::Composed(composition) = &mut entry.definition.shape else { continue };
        for name in composition.ids_mut() {
            if let Some(id) = ZoneId::parse(&format!("{prefix}{name}")).ok().filter(|id| ids.contains(id)) {
                *name = id.to_string();
            }
        }
    }
}

/// The stored zones that came from a skipped object, or from inside one.
fn of_skipped_keys(entries: &[&mut Entry], stored: &[&Zone]) -> HashSet<ZoneId> {
    let keys = |skipped: bool| -> HashSet<&str> {
        let entries = entries.iter().filter(|entry| entry.skipped.is_some() == skipped);
        entries.filter_map(|entry| entry.definition.source_object.as_deref()).collect()
    };
    let (skipped, read) = (keys(true), keys(false));
    let is_skipped = |key: &str| {
        let containers = key.match_indices('/').map(|(end, _)| &key[..end]);
        // `.` is the root of a scene.
        !read.contains(key) && containers.chain([key, "."]).any(|key| skipped.contains(key))
    };
    stored.iter().filter(|zone| zone.source_object().is_some_and(is_skipped)).map(|zone| zone.id().clone()).collect()
}

fn with_key(mut id: String, name: Option<&str>, key: Option<&str>) -> String {
    let mut segments: Vec<&str> = key.unwrap_or_default().split('/').collect();
    // A node's path ends in its name, which the id starts with.
    segments.pop_if(|last| Some(*last) == name);
    for segment in segments.into_iter().filter_map(id_from_name) {
        id.extend(["-", segment.as_str()]);
    }
    id
}

/// The id that a name gives, where nothing else has it.
pub fn id_from_name(name: &str) -> Option<ZoneId> {
    ZoneId::from_name(trimmed(name))
}

/// A name without the characters at its ends that an id cannot hold, such as a closing bracket.
fn trimmed(name: &str) -> &str {
    name.trim_matches(|character| !ZoneId::may_hold(character))
}

fn has_untrimmed_id(name: &str, prefix: &str, id: &ZoneId) -> bool {
    let stem = ZoneId::from_name(name).filter(|_| trimmed(name) != name);
    let suffix = stem.and_then(|stem| id.as_str().strip_prefix(prefix)?.strip_prefix(stem.as_str()));
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('-'))
}

/// The stored zones, by their object's key and their name. Merging two versions of a file can give several objects one key.
struct Known<'a>(HashMap<(String, Option<String>), Vec<&'a Zone>>);

impl<'a> Known<'a> {
    fn new(stored: &[&'a Zone]) -> Self {
        let mut known = HashMap::<_, Vec<_>>::new();
        for (key, zone) in stored.iter().filter_map(|&zone| Some((zone.source_object()?, zone))) {
            known.entry((key.to_owned(), zone.name().map(str::to_owned))).or_default().push(zone);
        }
        for zones in known.values_mut() {
            zones.sort_by_key(|&zone| Reverse((zone.id().as_str().len(), zone.id())));
        }
        Self(known)
    }

    /// Those with one key and name come in the order in which they were counted: `Wall-5`, `Wall-5-2` and so on.
    fn take(&mut self, key: &str, name: Option<&str>) -> Option<&'a Zone> {
        self.0.get_mut(&(key.to_owned(), name.map(str::to_owned)))?.pop()
    }
}

struct Namer<'a> {
    prefix: &'a str,
    /// The names whose stored zones have a dash for the punctuation at an end, and keep it.
    untrimmed: HashSet<&'a str>,
    taken: HashSet<ZoneId>,
    next_count: HashMap<String, usize>,
}

impl Namer<'_> {
    fn plain(&self, name: Option<&str>) -> String {
        let stem =
            name.and_then(|name| ZoneId::from_name(if self.untrimmed.contains(name) { name } else { trimmed(name) }));
        format!("{}{}", self.prefix, stem.as_ref().map_or(NAMELESS, ZoneId::as_str))
    }

    fn claim(&mut self, id: String) -> Result<Option<ZoneId>> {
        let id = ZoneId::parse(&shortened(id, MAX_CHARACTERS))?;
        Ok(self.taken.insert(id.clone()).then_some(id))
    }

    /// `id` if it is free, else the first of `id-2`, `id-3`… that is.
    fn claim_counted(&mut self, id: String) -> Result<ZoneId> {
        let mut claimed = self.claim(id.clone())?;
        loop {
            if let Some(claimed) = claimed {
                return Ok(claimed);
            }
            let count = *self.next_count.entry(id.clone()).and_modify(|count| *count += 1).or_insert(2);
            claimed = self.claim(format!("{id}-{count}"))?;
        }
    }
}

/// `text` in at most `max` characters: if need be, its start and a digest of the whole.
pub fn shortened(text: String, max: usize) -> String {
    if text.chars().nth(max).is_none() {
        return text;
    }
    let start: String = text.chars().take(max - DIGEST_CHARACTERS).collect();
    format!("{start}-{}", to_hex(&Sha256::digest(&text)[..DIGEST_CHARACTERS / 2]))
}
