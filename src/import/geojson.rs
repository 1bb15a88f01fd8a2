//! GeoJSON: a collection, a feature or a bare geometry; or several, in a list or one after another.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::collector::Collector;
use super::export::Original;
use super::json::Items;
use super::level::Traits;
use super::refusal::{POINT_RADIUS, Reason, excerpt, invalid_file, skippable};
use super::{feature, json, worlds};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::zone::{Definition, Polygons, Properties, Shape};

/// Of collections inside collections, each of which is scanned again.
const MAX_DEPTH: usize = 8;

/// Any GeoJSON object.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    #[serde(rename = "type", alias = "Type")]
    kind: String,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow, alias = "Properties")]
    properties: Option<&'a RawValue>,
    #[serde(borrow, alias = "Geometry")]
    geometry: Option<&'a RawValue>,
    #[serde(borrow, alias = "Coordinates")]
    coordinates: Option<&'a RawValue>,
    #[serde(borrow, alias = "Geometries")]
    geometries: Option<Items<'a>>,
    #[serde(borrow, alias = "Features")]
    features: Option<Items<'a>>,
    #[serde(borrow)]
    zonekeeper: Option<Original<'a>>,
    /// Of a collection that is an export.
    #[serde(borrow)]
    worlds: Option<&'a RawValue>,
}

/// A feature's geometry, sorted out.
#[derive(Default)]
struct Parts {
    polygons: Polygons,
    points: Vec<Point>,
    /// The type of a part that is no polygon.
    other: Option<String>,
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    let (mut count, mut exported, mut worlds) = (0, 0, None);
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|cause| json::refusal(&cause))?;
        let features = match json::parse_part::<Object>(value) {
            _ if value.get().starts_with('[') => json::parse_part(value).map_err(invalid_file)?,
            Ok(Object { features: Some(features), worlds: listed, .. }) => {
                worlds = listed;
                features
            }
            Ok(object) if !object.kind.is_empty() && !object.is("FeatureCollection") => Items(vec![value]),
            Ok(_) => return Err(invalid_file("the file is not GeoJSON: it has no features, and is no geometry")),
            Err(reason) => return Err(invalid_file(format!("the file is not GeoJSON: {reason}"))),
        };
        for feature in features.0 {
            count += 1;
            exported += usize::from(add(feature, format!("feature {count}"), out)?);
        }
    }
    // Another program may have added features to an export, or dropped its `worlds`.
    out.level.worlds = match worlds {
        Some(listed) if exported > 0 || count == 0 => Some(worlds::read(listed.get(), out.budget)?),
        _ => (count > 0 && exported == count).then(Vec::new),
    };
    Ok(())
}

impl Object<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

/// Adds a feature, and says whether an export wrote it.
fn add(written: &RawValue, place: String, out: &mut Collector) -> Result<bool> {
    out.spend_on_text(written.get().len() * 4)?;
    match json::parse_part::<Object>(written) {
        Ok(object) => {
            let is_exported = object.zonekeeper.is_some();
            add_object(object, written, place, out).map(|()| is_exported)
        }
        Err(reason) => out.add("", None, Some(place), Err(reason)).map(|()| false),
    }
}

fn add_object(object: Object, written: &RawValue, place: String, out: &mut Collector) -> Result<()> {
    let fields = json::parse_properties(object.properties)?;
    let fields = &fields;
    let id = json::parse_properties(object.id)?;
    let key = feature::text(&id).or_else(|| feature::key(fields));
    let name = feature::name(fields).or_else(|| id.as_str().map(Into::into)).unwrap_or_default();

    let mut parts = Parts::default();
    let geometry = if object.is("Feature") || object.kind.is_empty() { object.geometry } else { Some(written) };
    let outcome = match geometry {
        Some(geometry) => parts.gather(geometry, 0, out.limits)?,
        None => Err("its geometry is null".into()),
    };
    let circles = if parts.polygons.is_empty() { feature::circles(&parts.points, out)? } else { None };
    let fault = match (outcome, parts.other) {
        (Err(reason), _) => Some(reason),
        (Ok(()), _) if circles.is_some() => None,
        (Ok(()), Some(kind)) if parts.polygons.is_empty() && !parts.points.is_empty() => {
            Some(format!("a {kind} has no area; {POINT_RADIUS}"))
        }
        (Ok(()), Some(kind)) if parts.polygons.is_empty() => Some(format!("a {kind} has no area")),
        (Ok(()), Some(kind)) => {
            out.skip(&name, None, format!("its polygons are imported, but its {kind} has no area"))?;
            None
        }
        (Ok(()), None) => None,
    };
    if let Some(fault) = fault {
        return out.add(&name, key, Some(place), Err(fault));
    }
    if let Some(original) = object.zonekeeper {
        let outcome = skippable(original.restore(parts.polygons, fields, out.limits))?;
        return match outcome {
            Ok(definition) => out.add("", None, Some(place), Ok(definition)),
            Err(reason) => out.add(&name, key, Some(place), Err(reason)),
        };
    }
    let tags = feature::tags(fields);
    let written = object.properties.filter(|_| fields.is_object()).map_or("{}", RawValue::get);
    let traits = Traits { gives_way: circles.is_some(), walkable: None };
    let outcome = skippable(Properties::parse(written, Some(out.limits)))?.map(|properties| Definition {
        shape: circles.unwrap_or(Shape::Geometry(parts.polygons)),
        tags,
        properties,
        ..Definition::default()
    });
    out.add(&name, key, Some(place), outcome)?;
    out.set_traits(traits);
    Ok(())
}

/// The points of a `Point` or a `MultiPoint`. Those that cannot be read are none.
fn points_of(geometry: &Object) -> Vec<Point> {
    let positions = match geometry.coordinates {
        Some(one) if geometry.is("Point") => vec![one],
        Some(list) if geometry.is("MultiPoint") => json::parse_part::<Items>(list).unwrap_or_default().0,
        _ => Vec::new(),
    };
    let point = |position| match json::parse_part::<Vec<f64>>(position).ok()?[..] {
        [x, y, ..] => Some(Point::new(x, y)),
        _ => None,
    };
    positions.into_iter().filter_map(point).collect()
}

impl Parts {
    fn gather(&mut self, geometry: &RawValue, depth: usize, limits: &Limits) -> Result<Result<(), Reason>> {
        let object: Object = match json::parse_part(geometry) {
            Ok(_) if depth > MAX_DEPTH => return Ok(Err("its geometry is nested too deeply".into())),
            Ok(object) => object,
            Err(reason) => return Ok(Err(reason)),
        };
        if object.is("GeometryCollection") {
            for member in object.geometries.unwrap_or_default().0 {
                if let Err(reason) = self.gather(member, depth + 1, limits)? {
                    return Ok(Err(reason));
                }
            }
        } else if ["Point", "MultiPoint", "LineString", "MultiLineString"].iter().any(|kind| object.is(kind)) {
            self.other = Some(excerpt(&object.kind));
            self.points.extend(points_of(&object));
        } else {
            match skippable(Shape::from_geojson(geometry.get(), Some(limits)))? {
                Ok(Shape::Geometry(polygons)) => self.polygons.extend(polygons),
                outcome => return Ok(outcome.map(drop)),
            }
        }
        Ok(Ok(()))
    }
}
