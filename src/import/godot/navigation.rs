//! What Godot's navigation nodes say of getting about: links, and the costs of regions.

use super::outlines::Visit;
use super::placement;
use super::properties::BuiltIn;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::drawing::Properties;
use crate::import::json::json_number;
use crate::import::link::DrawnLink;
use crate::import::refusal::Reason;
use crate::input::quoted;

/// The defaults of a project's `default_link_connection_radius`, in 2D and in 3D.
const RADII: [f64; 2] = [4.0, 1.0];

impl Visit<'_> {
    /// For a `NavigationLink2D` or `NavigationLink3D`. It has no tags or properties yet.
    pub fn link(&self, is_3d: bool, out: &mut Collector) -> Result<Result<DrawnLink, Reason>> {
        let own = &self.node.content.built_in;
        let in_3d = is_3d.then(|| placement::place_in_3d(self.scene, self.index, out)).transpose()?;
        // Godot 4.0's previews called them locations.
        let end = |keys: [&str; 2]| -> Result<_, Reason> {
            let key = if own.get(keys[0]).is_some() { keys[0] } else { keys[1] };
            if let Some(map) = &in_3d {
                return Ok(map.clone()?.apply(own.vector(key)?.unwrap_or_default()));
            }
            let point = self.ancestry.nodes[self.index].place.clone()?.apply(own.point(key)?.unwrap_or_default());
            Ok([point.x, point.y, 0.0])
        };
        let link = || {
            if own.get("enabled") == Some("false") {
                return Err("it is disabled; tick its Enabled box to import it".into());
            }
            Ok(DrawnLink {
                ends: [end(["start_position", "start_location"])?, end(["end_position", "end_location"])?],
                is_3d,
                one_way: own.get("bidirectional") == Some("false"),
                toll: own.number("enter_cost")?.unwrap_or(0.0),
                rate: own.number("travel_cost")?.unwrap_or(1.0),
                radius: RADII[usize::from(is_3d)],
                tags: Vec::new(),
                properties: Properties::new(),
            })
        };
        Ok(link())
    }
}

/// Gives a region its `travel_cost` as a property, and as a tag that `costs` can name.
pub fn note_costs(
    name: &str,
    own: &BuiltIn,
    (tags, properties): (&mut Vec<String>, &mut Properties),
    out: &mut Collector,
) {
    if let Some(cost) = own.number("travel_cost").ok().flatten().filter(|&cost| cost != 1.0) {
        tags.push(format!("travel-cost-{cost}"));
        properties.extend(json_number(&cost.to_string()).map(|cost| ("travel_cost".into(), cost)));
    }
    if own.number("enter_cost").is_ok_and(|cost| cost.is_some_and(|cost| cost != 0.0)) {
        out.warn(format!("the enter_cost of {} is not imported: a path pays only for length and links", quoted(name)));
    }
}
