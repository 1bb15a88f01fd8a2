//! An area or a body with several shapes, which is one thing to its engine, and so one zone.

use std::collections::HashMap;

use super::collector::Collector;
use super::drawing::{Drawing, HeightKind, Heights, ONE_WAY, Role};
use super::figure::Figure;
use super::merge;
use crate::error::Result;
use crate::zone::FillRule;

/// One shape, with the name and key that it has when it stands alone.
pub struct Member {
    pub name: String,
    pub key: Option<String>,
    pub drawing: Drawing,
}

/// What the shapes of one zone must have in common.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    role: Option<Role>,
    is_one_way: bool,
    is_3d: bool,
    /// Of a solid, since a floor and the walls on it must not become one block.
    heights: Option<[u64; 2]>,
}

/// Hands over the members as one zone, or as one for each kind among them.
pub fn draw(name: &str, key: Option<String>, members: Vec<Member>, out: &mut Collector) -> Result<()> {
    let (mut groups, mut places) = (Vec::<Vec<Member>>::new(), HashMap::new());
    for member in members {
        let place = *places.entry(kind_of(&member.drawing)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(member);
    }
    let is_whole = groups.len() == 1;
    for group in groups {
        let name = if is_whole || group.len() > 1 { name.to_owned() } else { group[0].name.clone() };
        let key = if is_whole { key.clone() } else { group[0].key.clone() };
        if let Some(drawing) = united(group.into_iter().map(|member| member.drawing).collect(), out)? {
            out.draw(&name, key, Ok(drawing))?;
        }
    }
    Ok(())
}

fn kind_of(drawing: &Drawing) -> Kind {
    let solid_heights = drawing.heights.as_ref().filter(|_| drawing.role == Some(Role::Solid));
    Kind {
        role: drawing.role,
        is_one_way: drawing.tags.iter().any(|tag| tag == ONE_WAY),
        is_3d: drawing.heights.is_some(),
        heights: solid_heights.map(|heights| [heights.min, heights.max].map(f64::to_bits)),
    }
}

fn united(drawings: Vec<Drawing>, out: &mut Collector) -> Result<Option<Drawing>> {
    if drawings.len() < 2 {
        return Ok(drawings.into_iter().next());
    }
    let rings = merge::union(drawings.iter().map(|drawing| drawing.figure.clone()), out)?;
    let whole = drawings.into_iter().reduce(|mut whole, drawing| {
        whole.tags.extend(Vec::from_iter(drawing.tags.into_iter().filter(|tag| !whole.tags.contains(tag))));
        whole.properties.extend(drawing.properties);
        whole.gives_way &= drawing.gives_way;
        if let Some((all, heights)) = whole.heights.as_mut().zip(drawing.heights) {
            widen(all, heights);
        }
        whole
    });
    Ok(whole.map(|whole| Drawing { figure: Figure::Paths(rings, FillRule::NonZero), ..whole }))
}

fn widen(all: &mut Heights, other: Heights) {
    if (all.min, all.max) != (other.min, other.max) || matches!(other.kind, HeightKind::Enclosing) {
        all.kind = HeightKind::Enclosing;
    }
    (all.min, all.max) = (all.min.min(other.min), all.max.max(other.max));
    all.pieces.extend(other.pieces);
}
