//! Goes through a scene's nodes, and hands over each area, body, tile map and region, with its names and tags.

use super::ancestry::Ancestry;
use super::classes;
use super::layers::{Kind, Layers};
use super::outlines::Visit;
use super::resource::Resource;
use super::scene::{Node, Scene};
use super::{syntax, tile_map};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::compound::{self, Member};
use crate::import::drawing::{Drawing, ONE_WAY, Properties, Role};
use crate::import::link::DrawnLink;
use crate::import::refusal::Reason;
use crate::import::tiles::LayerDetails;

struct Reader<'a> {
    scene: &'a Scene,
    ancestry: Ancestry,
    layers: &'a Layers,
}

pub fn draw_all(scene: &Scene, layers: &Layers, out: &mut Collector) -> Result<()> {
    let reader = Reader { scene, ancestry: Ancestry::of(scene, out)?, layers };
    for (index, node) in scene.nodes.iter().enumerate() {
        match reader.fellow_shapes(index) {
            Some((owner, shapes)) if shapes[0] == index => reader.draw_shapes(owner, shapes, false, out)?,
            Some(_) => {}
            None if node.is(|class| matches!(class, "TileMap" | "TileMapLayer")) => reader.draw_tiles(index, out)?,
            None if is_half_plane(node) => {}
            None => reader.draw_alone(index, out)?,
        }
    }
    // A half plane is cut to the extent of the rest of the level, so it comes last.
    for index in (0..scene.nodes.len()).filter(|&index| is_half_plane(&scene.nodes[index])) {
        match reader.fellow_shapes(index) {
            Some((owner, _)) => reader.draw_shapes(owner, &[index], true, out)?,
            None => reader.draw_alone(index, out)?,
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// For a collision shape, its area or body and all the shapes of that.
    fn fellow_shapes(&self, index: usize) -> Option<(usize, &[usize])> {
        let node = &self.scene.nodes[index];
        let owner = node.parent.filter(|_| node.is(classes::is_collision_shape))?;
        Some((owner, self.ancestry.shapes.get(&owner)?))
    }

    fn visit(&self, index: usize, role: Option<Role>) -> Visit<'_> {
        Visit { scene: self.scene, ancestry: &self.ancestry, index, node: &self.scene.nodes[index], role }
    }

    /// The role of the shapes of an area or a body, or why they are none of the level's.
    fn role(&self, owner: usize) -> Option<Result<Role, Reason>> {
        let contact = self.layers.contact(&self.scene.nodes[owner].content.built_in, Role::Solid);
        Some(self.ancestry.role(self.scene, owner)?.and_then(|role| match role {
            Role::Solid if contact.bits == 0 => Err("its body is on no collision layer, so it stops nothing".into()),
            role => Ok(role),
        }))
    }

    /// A shape is part of its area or body, which is what designers name, group and script.
    fn draw_shapes(&self, owner: usize, shapes: &[usize], half_planes: bool, out: &mut Collector) -> Result<()> {
        let (body, Some(role)) = (&self.scene.nodes[owner], self.role(owner)) else { return Ok(()) };
        let shapes = Vec::from_iter(shapes.iter().filter(|&&it| is_half_plane(&self.scene.nodes[it]) == half_planes));
        let (mut members, mut omissions) = (Vec::new(), Vec::new());
        for &&index in &shapes {
            let node = &self.scene.nodes[index];
            let (name, key) = (if has_default_name(node) { &body.name } else { &node.name }, self.scene.path(index));
            let outcome = match &role {
                Ok(role) => self.visit(index, Some(*role)).drawing(out)?,
                Err(reason) => Some(Err(reason.clone())),
            };
            match outcome {
                Some(Ok(drawing)) => {
                    let mut drawing = self.in_physics(drawing, body, [body, node], out)?;
                    drawing.tags.extend(node.content.built_in.is_true("one_way_collision").then(|| ONE_WAY.into()));
                    members.push(Member { name: name.to_string(), key: Some(key), drawing });
                }
                Some(Err(reason)) => omissions.push((name, key, reason)),
                None => {}
            }
        }
        // The stored zone of a body stays while none of its shapes is read.
        let own_key = (shapes.len() > 1).then(|| self.scene.path(owner));
        for (name, key, reason) in omissions {
            out.skip(name, own_key.clone().filter(|_| members.is_empty()).or(Some(key)), reason)?;
        }
        match own_key {
            Some(key) => compound::draw(&body.name, Some(key), members, out),
            None => members.into_iter().try_for_each(|only| out.draw(&only.name, only.key, Ok(only.drawing))),
        }
    }

    /// Gives a drawing the layers of `body`, and the groups and fields of `nodes`.
    fn in_physics<const N: usize>(
        &self,
        drawing: Drawing,
        body: &Node,
        nodes: [&Node; N],
        out: &mut Collector,
    ) -> Result<Drawing> {
        let ((mut tags, properties), own) = (describe(nodes, out)?, &body.content.built_in);
        tags.extend(self.layers.tags(Kind::Physics, own.layers("collision_layer"), drawing.heights.is_some()));
        let is_stopped_by_walls = !body.is(|class| class.starts_with("AnimatableBody"));
        let contact = drawing.role.filter(|_| is_stopped_by_walls).map(|role| self.layers.contact(own, role));
        Ok(Drawing { tags, properties, contact, owner: Some(body.name.clone()), ..drawing })
    }

    fn draw_alone(&self, index: usize, out: &mut Collector) -> Result<()> {
        let node = &self.scene.nodes[index];
        if let Ok(class @ ("Line2D" | "LightOccluder2D")) = node.class.as_deref() {
            let reason = format!("a {class} only draws; for a zone, add a Polygon2D or a collision polygon");
            return out.skip_decoration(&node.name, Some(self.scene.path(index)), reason);
        }
        if let Ok(class @ ("NavigationLink2D" | "NavigationLink3D")) = node.class.as_deref() {
            let (is_3d, (mut tags, properties)) = (class.ends_with("3D"), describe([node], out)?);
            tags.extend(self.layers.tags(Kind::Navigation, node.content.built_in.layers("navigation_layers"), is_3d));
            let link = self.visit(index, None).link(is_3d, out)?.map(|link| DrawnLink { tags, properties, ..link });
            return out.add_link(&node.name, Some(self.scene.path(index)), link);
        }
        let drawing = match self.visit(index, None).drawing(out)? {
            Some(Ok(drawing)) => drawing,
            Some(Err(reason)) => return out.skip(&node.name, Some(self.scene.path(index)), reason),
            None => return Ok(()),
        };
        let drawing = if let Some(root) = self.ancestry.nodes[index].csg_root {
            self.in_physics(drawing, &self.scene.nodes[root], [node], out)?
        } else {
            let is_outline_of_parent = node.is(|class| class == "Polygon2D") && has_default_name(node);
            let parent = node.parent.map(|parent| &self.scene.nodes[parent]);
            let owner = parent.filter(|parent| is_outline_of_parent && !has_default_name(parent));
            let (mut tags, mut properties) = describe(owner.into_iter().chain([node]), out)?;
            if drawing.role == Some(Role::Navigation) {
                let bits = node.content.built_in.layers("navigation_layers");
                tags.extend(self.layers.tags(Kind::Navigation, bits, drawing.heights.is_some()));
                super::navigation::note_costs(&node.name, &node.content.built_in, (&mut tags, &mut properties), out);
            }
            Drawing { tags, properties, ..drawing }
        };
        out.draw(&node.name, Some(self.scene.path(index)), Ok(drawing))
    }

    fn draw_tiles(&self, index: usize, out: &mut Collector) -> Result<()> {
        let (node, key) = (&self.scene.nodes[index], self.scene.path(index));
        let body = node.parent.filter(|_| node.content.built_in.is_true("collision_use_parent"));
        let role = body.and_then(|body| self.role(body)).unwrap_or(Ok(Role::Solid));
        let (placement, role) = match self.ancestry.nodes[index].place.clone().and_then(|place| Ok((place, role?))) {
            Ok(found) => found,
            Err(reason) => return out.skip(&node.name, Some(key), reason),
        };
        let (tags, properties) = describe([node], out)?;
        let details = || {
            let (tags, properties) = (tags.clone(), properties.clone());
            LayerDetails { placement, role, contact: None, tags, properties, unread: None, without_walls: "" }
        };
        tile_map::draw(node, &key, self.layers, &details, out)
    }
}

fn is_half_plane(node: &Node) -> bool {
    matches!(node.content.resource.as_deref(), Some(Ok(Resource::HalfPlane { .. })))
}

/// The groups and custom fields of `nodes`, of which the last wins.
fn describe<'a>(nodes: impl IntoIterator<Item = &'a Node>, out: &mut Collector) -> Result<(Vec<String>, Properties)> {
    let (mut tags, mut properties) = (Vec::new(), Properties::new());
    for node in nodes {
        let content = &node.content;
        out.spend(content.groups.len() * 16)?;
        tags.extend(content.groups.iter().map(|group| group.to_string()));
        for (name, value) in &content.custom {
            out.spend_on_text(value.len() * 32)?;
            properties.insert(name.to_string(), syntax::json(value));
        }
    }
    Ok((tags, properties))
}

/// The editor calls a new node after its class, and numbers the next ones.
fn has_default_name(node: &Node) -> bool {
    node.is(|class| node.name.trim_end_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case(class))
}
