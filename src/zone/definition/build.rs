//! Definitions that a program builds in code.

use std::str::FromStr;

use serde_json::json;

use super::Definition;
use crate::error::{Error, Result};
use crate::position::Position;
use crate::zone::{HeightRange, Mesh, Plane, Properties, Step, ZoneId, ZoneShape};

/// Most constructors go through the reader of JSON, so that both ways in meet the same checks.
impl Definition {
    /// The area inside `ring`, which may wind either way, and is closed for you.
    ///
    /// ```
    /// let field = zonekeeper::Definition::polygon("field", [[0, 0], [40, 0], [30, 25], [0, 20]])?;
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn polygon(id: &str, ring: impl IntoIterator<Item = impl Into<Position>>) -> Result<Self> {
        let ring: Vec<Position> = ring.into_iter().map(Into::into).collect();
        json!({"id": id, "polygon": ring}).to_string().parse()
    }

    /// A rectangle along the axes of the plane, from one corner to the opposite one.
    pub fn rect(id: &str, min: impl Into<Position>, max: impl Into<Position>) -> Result<Self> {
        json!({"id": id, "rect": {"min": min.into(), "max": max.into()}}).to_string().parse()
    }

    /// A regular polygon of 128 sides, inscribed in the circle.
    pub fn circle(id: &str, center: impl Into<Position>, radius: f64) -> Result<Self> {
        json!({"id": id, "circle": {"center": center.into(), "radius": radius}}).to_string().parse()
    }

    /// The filled tiles of a grid, each `size` wide. `.`, a space and `0` are empty, and any other character is filled.
    ///
    /// ```
    /// use zonekeeper::{Atlas, Change, Definition};
    ///
    /// let cave = Definition::tiles("cave", 32.0, ["####.", "#..##", "#####"])?;
    /// let atlas = Atlas::new().apply([Change::put("level", cave)])?;
    /// assert_eq!(atlas.zone("level", "cave")?.region().area(), 12.0 * 32.0 * 32.0);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn tiles(id: &str, size: f64, rows: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let rows: Vec<String> = rows.into_iter().map(Into::into).collect();
        json!({"id": id, "tiles": {"size": size, "rows": rows}}).to_string().parse()
    }

    /// Ground with heights, which may lie over itself: hills, bridges and storeys. `triangles` has three indices into
    /// `vertices` for each triangle.
    ///
    /// ```
    /// use zonekeeper::{AreaSpec, Atlas, Change, Definition, Plane};
    ///
    /// let ramp = Definition::mesh("ramp", [[0, 0, 0], [8, 4, 0], [8, 4, 2], [0, 0, 2]], [0, 1, 2, 0, 2, 3])?;
    /// let atlas = Atlas::new().apply([Change::put("keep", ramp.with_plane(Plane::Xz))])?;
    /// let ground = atlas.area("keep", AreaSpec::zone("ramp"))?.nearest([2, 9, 1])?;
    /// assert_eq!(ground.point.to_array(), [2.0, 1.0, 1.0]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn mesh(
        id: &str,
        vertices: impl IntoIterator<Item = impl Into<Position>>,
        triangles: impl IntoIterator<Item = u32>,
    ) -> Result<Self> {
        let (vertices, triangles) = (vertices.into_iter().map(Into::into).collect(), Vec::from_iter(triangles));
        let shape = ZoneShape::Mesh(Mesh { vertices, triangles, ..Mesh::default() });
        Ok(Self { id: Some(ZoneId::parse(id)?), shape, ..Self::default() })
    }

    /// A zone that is made from others by `steps`, in order, and follows their changes. `weld` closes gaps up to that
    /// width between the parts that it adds; cracks from rounding are closed even with 0.
    ///
    /// It is a view and not a place: an [`Area`](crate::Area) answers for it, but `locate` never names it.
    ///
    /// ```
    /// use zonekeeper::{AreaSpec, Atlas, Change, Definition, Step};
    ///
    /// let steps = [Step::add(["field"]), Step::subtract_tag(["water"]), Step::add(["bridge"])];
    /// let zones = [
    ///     Definition::rect("field", [0, 0], [30, 20])?,
    ///     Definition::rect("river", [14, 0], [16, 20])?.with_tags(["water"]),
    ///     Definition::rect("bridge", [13, 9], [17, 11])?,
    ///     Definition::composed("dry", steps, 0.0)?,
    /// ];
    /// let atlas = Atlas::new().apply(zones.map(|zone| Change::put("level", zone)))?;
    /// assert!(atlas.area("level", AreaSpec::zone("dry"))?.path([2, 2], [28, 2])?.found);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn composed(id: &str, steps: impl IntoIterator<Item = Step>, weld: f64) -> Result<Self> {
        json!({"id": id, "compose": Vec::from_iter(steps), "weld": weld}).to_string().parse()
    }

    /// A ladder, a door or a teleporter, for a mover that [takes links](crate::MoveOptions::links). It leads both ways, and
    /// costs the distance between its ends. JSON also has `one_way`, `cost` and `radius`.
    ///
    /// ```
    /// use zonekeeper::{AreaSpec, Atlas, Budget, Change, Definition, MoveOptions};
    ///
    /// let zones = [Definition::tiles("banks", 10.0, ["#.#"])?, Definition::link("ferry", [9, 5], [21, 5])?];
    /// let banks = Atlas::new().apply(zones.map(|zone| Change::put("river", zone)))?.area("river", AreaSpec::zone("banks"))?;
    /// let budget = &mut Budget::unlimited();
    /// let path = banks.mover(&MoveOptions::default().links(), budget)?.path([1, 5], [29, 5], budget)?;
    /// assert_eq!((path.links[0].id.as_str(), path.links[0].at, path.cost), ("ferry", 1, 28.0));
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn link(id: &str, from: impl Into<Position>, to: impl Into<Position>) -> Result<Self> {
        json!({"id": id, "link": {"from": from.into(), "to": to.into()}}).to_string().parse()
    }

    /// Adds tags, by which queries can choose zones.
    pub fn with_tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.tags.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Where zones overlap, the one with the highest priority is named first. The default is 0.
    pub fn with_priority(self, priority: i64) -> Self {
        Self { priority, ..self }
    }

    /// The two axes that the shape is drawn in. By default it takes its world's, or else [`Plane::Xy`].
    pub fn with_plane(self, plane: Plane) -> Self {
        Self { plane: Some(plane), ..self }
    }

    /// The heights, inclusive, between which the zone holds a point that has one. `None` leaves that end open.
    pub fn with_height(self, min: Option<f64>, max: Option<f64>) -> Self {
        Self { height: HeightRange { min, max }, is_height_relative: false, ..self }
    }

    /// As [`Self::with_height`], measured from the zone's own ground at each point, or from any one of its floors.
    pub fn with_relative_height(self, min: Option<f64>, max: Option<f64>) -> Self {
        Self { is_height_relative: true, ..self.with_height(min, max) }
    }

    /// Data of the game's own, as a JSON object, which [`Zone::properties_json`](crate::Zone::properties_json) returns.
    pub fn with_properties(self, json: &str) -> Result<Self> {
        Ok(Self { properties: Properties::parse(json, None)?, ..self })
    }
}

impl FromStr for Definition {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self> {
        Self::from_json(json, None)
    }
}
