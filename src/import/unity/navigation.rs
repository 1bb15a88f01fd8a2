//! The components of Unity's navigation system that give no zone, and why.

use super::part::Part;

pub const BAKED: &str = "its baked navigation mesh is not imported; the ZoneNavMesh component sends it from the game";

/// The components of the AI Navigation package are scripts, which are known here by a field that only each has.
const SCRIPTS: [(&str, &str); 4] = [
    ("m_CollectObjects", BAKED),
    ("m_AutoUpdatePosition", "a NavMeshLink is not imported"),
    ("m_OverrideArea", "a NavMeshModifier acts only on a baked navigation mesh"),
    ("m_AffectedAgents", "a NavMeshModifierVolume acts only on a baked navigation mesh"),
];

pub fn omission(part: &Part) -> Option<&'static str> {
    match part {
        Part::Script(fields) => {
            SCRIPTS.iter().find(|(field, _)| fields.contains_key(*field)).map(|(_, reason)| *reason)
        }
        Part::NavigationSettings { is_baked: true } => Some(BAKED),
        Part::OffMeshLink => Some("an OffMeshLink is not imported"),
        _ => None,
    }
}
