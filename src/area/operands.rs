//! The outlines that a recipe's steps act on. Of a large one, that is only the part which can bear on the result.

use std::borrow::Cow;

use super::part::{Part, refusal};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Outline, Window};
use crate::zone::Operation;

/// An outline with no more vertices than this costs about as much to cut down as to use whole.
const SMALL: usize = 128;

/// A window that still grows after this many tries is on its way to the whole map.
const MOST_GROWTHS: usize = 6;

/// A step's operation, with its parts.
pub type Step = (Operation, Vec<Part>);

/// The window that holds the result of `steps`, if a large part reaches out of it and can be cut exactly.
pub fn window_for(steps: &[Step], budget: &mut Budget) -> Result<Option<Window>> {
    let result = steps.iter().fold(Bounds::EMPTY, |so_far, (operation, parts)| {
        let own = parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
        match operation {
            Operation::Add => so_far.union(own),
            Operation::Subtract => so_far,
            Operation::Intersect => so_far.intersection(own),
        }
    });
    if result == Bounds::EMPTY {
        return Ok(None);
    }
    let (mut window, parts) = (Window::around(result), || steps.iter().flat_map(|(_, parts)| parts));
    for _ in 0..MOST_GROWTHS {
        budget.spend(parts().count())?;
        let straddles = |part: &&Part| part.bounds().intersects(window.0) && !window.holds(part.bounds());
        if !parts().filter(straddles).any(is_large) {
            return Ok(None);
        }
        let mut misfits = Bounds::EMPTY;
        for part in parts().filter(straddles) {
            let region = if is_large(part) { part.region(budget)? } else { None };
            misfits = misfits.union(region.map_or(Ok(part.bounds()), |region| window.misfits(region, budget))?);
        }
        if misfits == Bounds::EMPTY {
            return Ok(Some(window));
        }
        window = Window::around(window.0.union(misfits));
    }
    Ok(None)
}

pub fn outline_in<'a>(part: &'a Part, window: Option<Window>, budget: &mut Budget) -> Result<Cow<'a, Outline>> {
    let Some(window) = window.filter(|window| !window.holds(part.bounds())) else {
        return Ok(Cow::Borrowed(part.outline()));
    };
    let region = if part.bounds().intersects(window.0) { part.region(budget)? } else { None };
    Ok(Cow::Owned(region.map_or(Ok(Outline::default()), |region| window.cut(region, budget)).map_err(refusal)?))
}

fn is_large(part: &Part) -> bool {
    part.outline().vertices().len() > SMALL
}
