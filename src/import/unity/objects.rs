//! Each GameObject's components, and what an object inherits from those above it.

use std::collections::HashMap;

use super::collider::Collider;
use super::part::{GameObject, Motion, Part};
use super::scene::Item;
use super::tilemap::Grid;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::drawing::Properties;

/// The components that others look for. A collider comes with its index among the scene's items.
#[derive(Default)]
pub struct Components<'a> {
    pub transform: Option<usize>,
    pub motion: Option<Motion>,
    /// Whether its rigid body is taken out of the physics.
    pub is_unsimulated: bool,
    pub has_one_way_platform: bool,
    pub grid: Option<&'a Grid>,
    pub composite: Option<(usize, &'a Collider)>,
    pub tilemap_collider: Option<&'a Collider>,
    pub has_tilemap: bool,
    scripts: Vec<&'a Properties>,
}

pub struct Objects<'a> {
    items: &'a [Item],
    /// By the index of their GameObject.
    components: HashMap<usize, Components<'a>>,
}

impl<'a> Objects<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let mut all: HashMap<usize, Components> = HashMap::new();
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.removed) {
            // What is added to an object of an unread instance is placed as that instance is.
            if matches!(*item.part, Part::Unread { .. }) {
                all.entry(index).or_default().transform = Some(index);
            }
            let Some(components) = item.owner.map(|owner| all.entry(owner).or_default()) else { continue };
            match &*item.part {
                Part::Transform(_) => components.transform = Some(index),
                Part::Script(fields) if !fields.is_empty() => components.scripts.push(fields),
                Part::Body(body) => {
                    components.motion = Some(body.motion());
                    components.is_unsimulated |= !body.is_simulated;
                }
                Part::Platform { is_one_way: true, is_enabled: true } => components.has_one_way_platform = true,
                Part::Grid(grid) => components.grid = Some(grid),
                Part::Tilemap(_) => components.has_tilemap = true,
                Part::Collider(collider) if !collider.disabled => match collider.class.as_str() {
                    "CompositeCollider2D" => components.composite = Some((index, collider)),
                    "TilemapCollider2D" => components.tilemap_collider = Some(collider),
                    "CharacterController" => components.motion = Some(Motion::Dynamic),
                    _ => {}
                },
                _ => {}
            }
        }
        Self { items, components: all }
    }

    /// The GameObject that a component is on.
    pub fn game_object(&self, component: &Item) -> Option<&'a GameObject> {
        match &*self.items[component.owner?].part {
            Part::GameObject(object) => Some(object),
            _ => None,
        }
    }

    /// A component and the others on its GameObject.
    pub fn siblings(&self, component: &Item) -> Option<&Components<'a>> {
        self.components.get(&component.owner?)
    }

    /// The components of the nearest object that passes `test`, from a component's own upward.
    ///
    /// The component's placement must have been found, which shows that its ancestors form no cycle.
    pub fn nearest(
        &self,
        component: &Item,
        test: impl Fn(&Components) -> bool,
        out: &mut Collector,
    ) -> Result<Option<&Components<'a>>> {
        let mut next = self.siblings(component).and_then(|own| own.transform);
        while let Some(transform) = next.map(|index| &self.items[index]) {
            out.spend(8)?;
            if let Some(found) = self.siblings(transform).filter(|components| test(components)) {
                return Ok(Some(found));
            }
            next = transform.father;
        }
        Ok(None)
    }

    /// The fields of the scripts beside a component.
    pub fn properties(&self, component: &Item, out: &mut Collector) -> Result<Properties> {
        let scripts = self.siblings(component).map(|own| &own.scripts[..]).unwrap_or_default();
        out.spend(scripts.iter().map(|fields| fields.len() * 64).sum())?;
        Ok(scripts.iter().flat_map(|&fields| fields.clone()).collect())
    }
}
