//! The physics and navigation layers that a shape is on, as tags, and what they let it collide with.

use std::collections::HashMap;

use super::properties::BuiltIn;
use super::resource::LayerBits;
use crate::import::blocking::Contact;
use crate::import::drawing::Role;

/// A shape that is on more layers than this is on nearly all, and would use up the tags that a zone may have.
const MOST_LAYERS: usize = 8;

#[derive(Clone, Copy)]
pub enum Kind {
    Physics,
    Navigation,
}

/// What a scene's project and version say of layers.
pub struct Layers {
    /// By their keys in `project.godot`, such as `2d_physics/layer_4`.
    names: HashMap<String, String>,
    is_godot_3: bool,
}

impl Layers {
    pub fn new(project_settings: &str, is_godot_3: bool) -> Self {
        let settings = project_settings.lines().filter_map(|line| line.trim().split_once('='));
        let names = settings.filter(|(key, _)| key.contains("/layer_"));
        Self { names: names.map(|(key, name)| (key.into(), super::syntax::text(name))).collect(), is_godot_3 }
    }

    /// Such as `physics-4`, for each layer.
    pub fn numbered(kind: Kind, bits: LayerBits) -> impl Iterator<Item = String> {
        numbers(bits).map(move |number| format!("{}-{number}", kind.word()))
    }

    /// The numbered tags, and the names that the project gives those layers.
    pub fn tags(&self, kind: Kind, bits: LayerBits, is_3d: bool) -> Vec<String> {
        let key = |number| format!("{}d_{}/layer_{number}", if is_3d { 3 } else { 2 }, kind.word());
        Self::numbered(kind, bits).chain(numbers(bits).filter_map(|it| self.names.get(&key(it)).cloned())).collect()
    }

    /// In Godot 4, a mover hits what is on a layer of its mask. In Godot 3, it also hits what has its layer in a mask.
    pub fn contact(&self, body: &BuiltIn, role: Role) -> Contact {
        let [layer, mask] = ["collision_layer", "collision_mask"].map(|key| u64::from(body.layers(key)));
        let [first, second] = if role == Role::Body { [mask, layer] } else { [layer, mask] };
        let bits = if self.is_godot_3 { first | second << 32 } else { first };
        Contact { bits, by_default: bits != 0 }
    }
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Physics => "physics",
            Self::Navigation => "navigation",
        }
    }
}

fn numbers(bits: LayerBits) -> impl Iterator<Item = u32> {
    (1..=LayerBits::BITS).filter(move |number| bits >> (number - 1) & 1 == 1).take(MOST_LAYERS)
}
