//! Which layers collide with which, by a project's settings.

use std::collections::HashMap;

use super::collider::Collider;
use crate::import::blocking::Contact;
use crate::import::drawing::Role;

/// The layers that Unity itself names, other than the default one.
pub const BUILT_IN_LAYERS: [(usize, &str); 4] = [(1, "TransparentFX"), (2, "Ignore Raycast"), (4, "Water"), (5, "UI")];

/// For each layer, a bit for each layer that it collides with.
pub struct Matrix([u32; 32]);

impl Matrix {
    /// From the text of `Physics2DSettings.asset` or `DynamicsManager.asset`. Without it, all layers collide.
    pub fn read(settings: &str) -> Self {
        let digits = settings.lines().find_map(|line| line.trim().strip_prefix("m_LayerCollisionMatrix:"));
        // Each row is four bytes in hexadecimal, the lowest first.
        let row = |layer: usize| u32::from_str_radix(digits?.trim().get(layer * 8..layer * 8 + 8)?, 16).ok();
        Self(std::array::from_fn(|layer| row(layer).map_or(u32::MAX, u32::swap_bytes)))
    }

    /// A mover that the scene does not hold is taken to be on the default layer, or on one that the project has named.
    pub fn contact(&self, collider: &Collider, layer: usize, role: Role, names: &HashMap<usize, String>) -> Contact {
        let layer = layer % self.0.len();
        let hits = (self.0[layer] | collider.included_layers) & !collider.excluded_layers;
        let is_for_play = |other: usize| other != layer && names.get(&other).is_some_and(|name| !is_built_in(name));
        let by_default = (0..self.0.len()).any(|other| hits >> other & 1 == 1 && (other == 0 || is_for_play(other)));
        Contact { bits: if role == Role::Body { 1 << layer } else { hits.into() }, by_default }
    }
}

fn is_built_in(name: &str) -> bool {
    name.is_empty() || BUILT_IN_LAYERS.iter().any(|&(_, known)| known == name)
}
