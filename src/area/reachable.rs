//! The part of an area that a mover can walk to from some points. It is a set of islands, and so is cached as any area is.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::handle::Area;
use super::layers::Layers;
use super::movement::{MoveOptions, Mover};
use super::part::{Combined, Part, refusal};
use super::spec::{AreaSpec, Base};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Ground, NavMesh};
use crate::position::Position;
use crate::zone::HeightRange;

/// The steps of work in finding where one point stands.
const STEPS_PER_POINT: usize = 200;

impl Area {
    /// What a mover with the area's margin can walk to from any of `starts`.
    ///
    /// A start may lie outside a territory: it then walks on those of the area's zone and its `within` zones that hold it.
    /// Also gives the warnings about its links.
    pub(crate) fn reachable_from(
        &self,
        starts: &[Position],
        options: &MoveOptions,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<String>)> {
        let (mut islands, mut warnings) = (BTreeSet::new(), Vec::new());
        let mut warn = |mover: &Mover| warnings = mover.warnings().to_vec();
        if let Some(mut own) = mover_if_any(self, options, budget)? {
            warn(&own);
            // The areas that starts walk on, by the zones that confine them, each with the islands that they are on.
            let mut elsewhere = Vec::<(Area, BTreeSet<u32>)>::new();
            for (index, &start) in starts.iter().enumerate() {
                let name = format!("reachable_from[{index}]");
                budget.spend(STEPS_PER_POINT + elsewhere.len())?;
                match islands_from(&mut own, &name, start, budget) {
                    Err(outside) if outside.code == Code::OutsideZone => {
                        let wider = self.on_zones_that_hold(start, budget)?.ok_or(outside)?;
                        let Some(mut mover) = mover_if_any(&wider, options, budget)? else { continue };
                        warn(&mover);
                        let island = islands_from(&mut mover, &name, start, budget)?;
                        drop(mover);
                        match elsewhere.iter_mut().find(|(known, _)| known.spec() == wider.spec()) {
                            Some((_, known)) => known.extend(island),
                            None => elsewhere.push((wider, island.into_iter().collect())),
                        }
                    }
                    island => islands.extend(island?),
                }
            }
            for (wider, reached) in elsewhere {
                let Some(mut mover) = mover_if_any(&wider, &MoveOptions::default(), budget)? else { continue };
                for (island, middle) in own.islands(budget)? {
                    budget.spend(STEPS_PER_POINT)?;
                    // Only rounding can put a point of the narrower area outside the wider.
                    let under = islands_from(&mut mover, "", middle, budget)
                        .or_else(|error| if error.code == Code::OutsideZone { Ok(Vec::new()) } else { Err(error) })?;
                    islands.extend(under.iter().any(|it| reached.contains(it)).then_some(island));
                }
            }
        }
        Ok((self.sibling(AreaSpec { islands: Some(islands.into_iter().collect()), ..self.spec().clone() })?, warnings))
    }

    /// This area without the zones that do not hold `point`. `None` if none does, or all do.
    fn on_zones_that_hold(&self, point: Position, budget: &mut Budget) -> Result<Option<Self>> {
        let spec = self.spec();
        let mut holders = Vec::new();
        for base in [spec.base.clone()].into_iter().chain(spec.within.iter().cloned().map(Base::Zone)) {
            budget.spend(STEPS_PER_POINT)?;
            let alone = self.sibling(AreaSpec::on(base.clone()))?;
            let Some(mut mover) = mover_if_any(&alone, &MoveOptions::default(), budget)? else { continue };
            match mover.admits(point, budget) {
                Err(error) if error.code == Code::OutsideZone => {}
                outcome => holders.push(outcome.map(|()| base)?),
            }
        }
        if holders.is_empty() || holders.len() > spec.within.len() {
            return Ok(None);
        }
        let base = holders.remove(0);
        let within = holders.into_iter().filter_map(|base| if let Base::Zone(id) = base { Some(id) } else { None });
        self.sibling(AreaSpec { base, within: within.collect(), weights: Vec::new(), ..spec.clone() }).map(Some)
    }
}

fn mover_if_any<'a>(area: &'a Area, options: &MoveOptions, budget: &mut Budget) -> Result<Option<Mover<'a>>> {
    unless_no_room(area.mover(options, budget))
}

/// None if the mover does not fit there.
fn islands_from(mover: &mut Mover, name: &str, point: Position, budget: &mut Budget) -> Result<Vec<u32>> {
    Ok(unless_no_room(mover.islands_from(name, point, budget))?.unwrap_or_default())
}

fn unless_no_room<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error { code: Code::NoRoom, .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Those `islands` of the allowed area of `whole`, which are in order.
pub(super) fn islands_of(whole: &Layers, islands: &[u32], budget: &mut Budget) -> Result<Combined> {
    let is_kept = |mesh: &NavMesh, triangle| islands.binary_search(&mesh.island_of(triangle)).is_ok();
    let Some(floors) = &whole.floors else {
        let outline = whole.mesh(budget)?.map(|mesh| mesh.outline_of(|triangle| is_kept(mesh, triangle), budget));
        let outline = outline.transpose().map_err(refusal)?.unwrap_or_default();
        return Ok(Combined::new(outline, whole.base.height(), whole.cut.rounding(), Vec::new()));
    };
    let (allowed, mesh) = (floors.allowed(budget)?, floors.mesh(budget)?);
    let kept = allowed.keeping(|triangle| is_kept(mesh, triangle), budget).map_err(refusal)?;
    let shadow = kept.shadow(budget).map_err(refusal)?;
    let ground = Ground::new(kept, allowed.headroom, budget).map_err(refusal)?;
    let lender: Part = whole.cut.clone();
    Ok(Combined::on_floors(shadow, HeightRange::around(&ground), Arc::new(ground), Some(lender)))
}
