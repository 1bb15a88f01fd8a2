//! Unity's navigation system: its links, and why its other components give no zone.

use super::fields::Assignment;
use super::part::Part;
use crate::import::refusal::Reason;
use crate::import::space::Vector;

/// The names of the fields that hold the transforms at a link's ends, in a `NavMeshLink` and in an `OffMeshLink`.
const END_FIELDS: [[&str; 2]; 2] = [["m_StartTransform", "m_Start"], ["m_EndTransform", "m_End"]];

/// Unity joins an end to the mesh that is within the agent's radius, which by default is this.
pub const AGENT_RADIUS: f64 = 0.5;

/// A `NavMeshLink` or an `OffMeshLink`.
#[derive(Clone, Default)]
pub struct Link {
    /// Where its ends are, turned and moved with it but not scaled, unless it names transforms. An `OffMeshLink` has none.
    pub points: Option<[Vector; 2]>,
    pub is_disabled: bool,
    pub is_deactivated: bool,
    pub one_way: bool,
    pub width: f64,
    /// It counts if it is above 0, and is not switched off.
    cost_modifier: f64,
    is_cost_ignored: bool,
}

impl Link {
    pub fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        for (field, point) in ["m_StartPoint", "m_EndPoint"].into_iter().zip(self.points.iter_mut().flatten()) {
            assignment.set_vector(field, point)?;
        }
        let is_off = assignment.value == "0";
        match assignment.path {
            "m_Enabled" => self.is_disabled = is_off,
            "m_Activated" => self.is_deactivated = is_off,
            "m_Bidirectional" | "m_BiDirectional" => self.one_way = is_off,
            "m_Width" => self.width = assignment.number()?,
            "m_CostModifier" | "m_CostOverride" => self.cost_modifier = assignment.number()?,
            "m_IsOverridingCost" => self.is_cost_ignored = is_off,
            _ => {}
        }
        Ok(())
    }

    /// What a unit of its length costs.
    pub fn rate(&self) -> f64 {
        if self.cost_modifier > 0.0 && !self.is_cost_ignored { self.cost_modifier } else { 1.0 }
    }
}

/// Which end of a link a field names the transform of.
pub fn end_named(field: &str) -> Option<usize> {
    END_FIELDS.iter().position(|names| names.contains(&field))
}

pub const BAKED: &str = "its baked navigation mesh is not imported; the ZoneNavMesh component sends it from the game";

/// The components of the AI Navigation package are scripts, which are known here by a field that only each has.
const SCRIPTS: [(&str, &str); 3] = [
    ("m_CollectObjects", BAKED),
    ("m_OverrideArea", "a NavMeshModifier acts only on a baked navigation mesh"),
    ("m_AffectedAgents", "a NavMeshModifierVolume acts only on a baked navigation mesh"),
];

pub fn omission(part: &Part) -> Option<&'static str> {
    match part {
        Part::Script(fields) => {
            SCRIPTS.iter().find(|(field, _)| fields.contains_key(*field)).map(|(_, reason)| *reason)
        }
        Part::NavigationSettings { is_baked: true } => Some(BAKED),
        _ => None,
    }
}
