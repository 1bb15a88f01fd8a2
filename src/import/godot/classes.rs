//! What Godot's own classes of node are, in versions 3 and 4. A scene names only a node's class, and not its ancestors.

use crate::import::drawing::Role;

/// Classes with no transform, in 2D or in 3D. Their children start again from the origin.
#[rustfmt::skip]
const PLACELESS: &[&str] = &[
    "Node", "CanvasLayer", "ParallaxBackground", "Viewport", "SubViewport", "Window", "Timer", "Tween",
    "AnimationPlayer", "AnimationTree", "AudioStreamPlayer", "HTTPRequest", "ResourcePreloader", "WorldEnvironment",
    "NavigationAgent", "NavigationAgent2D", "NavigationAgent3D", "MultiplayerSpawner", "MultiplayerSynchronizer",
];

/// `Control` and its subclasses, other than containers.
#[rustfmt::skip]
const CONTROLS: &[&str] = &[
    "Control", "BaseButton", "Button", "CheckBox", "CheckButton", "CodeEdit", "ColorPickerButton", "ColorRect",
    "GraphEdit", "HScrollBar", "HSeparator", "HSlider", "ItemList", "Label", "LineEdit", "LinkButton", "MenuBar",
    "MenuButton", "NinePatchRect", "OptionButton", "Panel", "ProgressBar", "Range", "ReferenceRect", "RichTextLabel",
    "SpinBox", "TabBar", "Tabs", "TextEdit", "TextureButton", "TextureProgress", "TextureProgressBar", "TextureRect",
    "ToolButton", "Tree", "VScrollBar", "VSeparator", "VSlider", "VideoPlayer", "VideoStreamPlayer",
];

/// Containers whose names do not say so.
const CONTAINERS: &[&str] = &["ColorPicker", "GraphElement", "GraphFrame", "GraphNode"];

/// Subclasses of `Node2D` whose names do not end in `2D`.
#[rustfmt::skip]
const FLAT: &[&str] = &[
    "AnimatedSprite", "BackBufferCopy", "CanvasGroup", "CanvasModulate", "NavigationPolygonInstance", "ParallaxLayer",
    "Sprite", "TileMap", "TileMapLayer", "TouchScreenButton", "YSort",
];

/// The properties of plain nodes, areas, bodies and shapes, in 2D and 3D.
#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "position", "rotation", "rotation_degrees", "rotation_edit_mode", "rotation_order", "scale", "skew", "transform",
    "top_level", "visible", "modulate", "self_modulate", "show_behind_parent", "clip_children", "light_mask",
    "visibility_layer", "visibility_parent", "z_index", "z_as_relative", "y_sort_enabled", "texture_filter",
    "texture_repeat", "material", "use_parent_material", "pause_mode", "unique_name_in_owner", "editor_description",
    "auto_translate_mode", "physics_interpolation_mode", "disable_mode", "monitoring", "monitorable", "priority",
    "space_override", "mass", "inertia", "mode", "freeze", "freeze_mode", "sleeping", "can_sleep", "lock_rotation",
    "custom_integrator", "continuous_cd", "contact_monitor", "contacts_reported", "max_contacts_reported",
    "physics_material_override", "sync_to_physics", "motion_mode", "up_direction", "slide_on_ceiling", "max_slides",
    "safe_margin", "wall_min_slide_angle", "gizmo_extents", "debug_color", "debug_fill", "build_mode",
];

/// How the names of whole groups of such properties start.
#[rustfmt::skip]
const PROPERTY_GROUPS: &[&str] = &[
    "process_", "collision_layer", "collision_mask", "collision_priority", "input_pickable", "input_ray_pickable",
    "input_capture", "gravity", "linear_damp", "angular_damp", "linear_velocity", "angular_velocity", "audio_bus_",
    "reverb_bus_", "wind_", "center_of_mass", "constant_", "axis_lock_", "floor_stop_", "floor_constant_",
    "floor_block_", "floor_max_", "floor_snap_", "platform_on_", "platform_floor_", "platform_wall_", "one_way_collision",
];

/// What collision shapes have besides.
const SHAPE_PROPERTIES: &[&str] = &["shape", "disabled", "polygon", "depth", "margin"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Placeless,
    Control,
    Node2D,
    Node3D,
    /// A 3D class of Godot 3, or one from an extension. It is taken to be of its children's kind.
    Unknown,
}

pub fn family(class: &str) -> Family {
    match class {
        _ if PLACELESS.contains(&class) => Family::Placeless,
        _ if CONTROLS.contains(&class) || is_container(class) => Family::Control,
        _ if class.ends_with("2D") || FLAT.contains(&class) => Family::Node2D,
        _ if class.ends_with("3D") || class == "Spatial" => Family::Node3D,
        _ => Family::Unknown,
    }
}

pub fn is_container(class: &str) -> bool {
    class.ends_with("Container") || CONTAINERS.contains(&class)
}

/// The name that the 2D and 3D forms of a class share.
fn stem(class: &str) -> &str {
    class.strip_suffix("2D").or_else(|| class.strip_suffix("3D")).unwrap_or(class)
}

pub fn is_collision_shape(class: &str) -> bool {
    matches!(stem(class), "CollisionShape" | "CollisionPolygon")
}

pub fn is_csg(class: &str) -> bool {
    class.starts_with("CSG")
}

/// What the shapes of an area or a body are. `None` for any other class.
pub fn role_of_shapes(class: &str) -> Option<Role> {
    match stem(class) {
        "Area" => Some(Role::Trigger),
        "StaticBody" => Some(Role::Solid),
        "AnimatableBody" | "CharacterBody" | "KinematicBody" | "RigidBody" | "VehicleBody" | "PhysicalBone" => {
            Some(Role::Body)
        }
        _ => None,
    }
}

/// Whether a property that a scene sets on an instance can only be a variable of the instance's script.
pub fn lacks_property(class: &str, key: &str) -> bool {
    let is_plain = role_of_shapes(class).is_some() || matches!(stem(class), "Node" | "Spatial" | "Marker" | "Position");
    let is_known = is_plain || (is_collision_shape(class) && !SHAPE_PROPERTIES.contains(&key));
    let is_common = PROPERTIES.contains(&key) || PROPERTY_GROUPS.iter().any(|start| key.starts_with(start));
    is_known && !is_common && !key.contains('/')
}
