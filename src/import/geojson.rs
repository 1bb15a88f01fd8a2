//! GeoJSON: a collection, a feature or a bare geometry; or several, in a list or one after another.

use serde_json::value::RawValue;

use super::collector::Collector;
use super::export::Original;
use super::json::Listed;
use super::level::Traits;
use super::refusal::{POINT_RADIUS, excerpt, invalid_file, skippable};
use super::{feature, json, worlds};
use crate::error::Result;
use crate::geometry::Point;
use crate::input::RawJson;
use crate::limits::Limits;
use crate::zone::{Definition, GeoJson, Polygons, Properties, ZoneShape};

/// The types of geometry that have no area.
const POINTS_AND_LINES: [&str; 4] = ["Point", "MultiPoint", "LineString", "MultiLineString"];

/// A feature's geometry, sorted out.
#[derive(Default)]
struct Parts {
    polygons: Polygons,
    points: Vec<Point>,
    /// The type of a part that is no polygon.
    other: Option<String>,
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    let not_geojson = |reason: String| invalid_file(format!("the file is not GeoJSON: {reason}"));
    let (mut count, mut exported, mut worlds) = (0, 0, None);
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = RawJson::from(value.map_err(|cause| json::refusal(&cause))?);
        let features = match json::split_part::<GeoJson>(value) {
            _ if value.0.starts_with('[') => json::split_part(value).map_err(invalid_file)?,
            Ok(GeoJson { features: Some(features), worlds: listed, .. }) => {
                worlds = listed;
                json::split_part(features).map_err(not_geojson)?
            }
            Ok(object) if !object.kind.is_empty() && !object.is("FeatureCollection") => Listed(vec![value]),
            Ok(_) => return Err(not_geojson("it has no features, and is no geometry".into())),
            Err(reason) => return Err(not_geojson(reason)),
        };
        for feature in features.0 {
            count += 1;
            exported += usize::from(add(feature, format!("feature {count}"), out)?);
        }
    }
    // Another program may have added features to an export, or dropped its `worlds`.
    out.level.worlds = match worlds {
        Some(listed) if exported > 0 || count == 0 => Some(worlds::read(listed.0, out.budget)?),
        _ => (count > 0 && exported == count).then(Vec::new),
    };
    Ok(())
}

/// Adds a feature, and says whether an export wrote it.
fn add(written: RawJson, place: String, out: &mut Collector) -> Result<bool> {
    out.spend_on_text(written.0.len() * 4)?;
    match json::split_part::<GeoJson>(written) {
        Ok(object) => {
            let is_exported = object.zonekeeper.is_some();
            add_object(object, written, place, out).map(|()| is_exported)
        }
        Err(reason) => out.add("", None, Some(place), Err(reason)).map(|()| false),
    }
}

fn add_object(object: GeoJson, written: RawJson, place: String, out: &mut Collector) -> Result<()> {
    let fields = &json::parse_properties(object.properties)?;
    let id = json::parse_properties(object.id)?;
    let key = feature::text(&id).or_else(|| feature::key(fields));
    let name = feature::name(fields).or_else(|| id.as_str().map(Into::into)).unwrap_or_default();

    let geometry = if object.is("Feature") || object.kind.is_empty() { object.geometry } else { Some(written) };
    let parts = match geometry {
        Some(geometry) => skippable(Parts::of(geometry, out.limits))?,
        None => Err("its geometry is null".into()),
    };
    let parts = match parts {
        Ok(parts) => parts,
        Err(reason) => return out.add(&name, key, Some(place), Err(reason)),
    };
    let circles = if parts.polygons.is_empty() { feature::circles(&parts.points, out)? } else { None };
    if let (Some(kind), None) = (parts.other, &circles) {
        if parts.polygons.is_empty() {
            let advice = if parts.points.is_empty() { String::new() } else { format!("; {POINT_RADIUS}") };
            return out.add(&name, key, Some(place), Err(format!("a {kind} has no area{advice}")));
        }
        out.skip(&name, None, format!("its polygons are imported, but its {kind} has no area"))?;
    }
    if let Some(original) = object.zonekeeper {
        let restored = match serde_json::from_str::<Original>(original.0) {
            Ok(original) => skippable(original.restore(parts.polygons, fields, out.limits))?,
            Err(cause) => Err(json::message(&cause)),
        };
        return match restored {
            Ok(definition) => out.add("", None, Some(place), Ok(definition)),
            Err(reason) => out.add(&name, key, Some(place), Err(reason)),
        };
    }
    let tags = feature::tags(fields);
    let written = object.properties.filter(|_| fields.is_object()).map_or("{}", |json| json.0);
    let traits = Traits { gives_way: circles.is_some(), ..Traits::default() };
    let outcome = skippable(Properties::parse(written, Some(out.limits)))?.map(|properties| Definition {
        shape: circles.unwrap_or(ZoneShape::Geometry(parts.polygons)),
        tags,
        properties,
        ..Definition::default()
    });
    out.add(&name, key, Some(place), outcome)?;
    out.set_traits(traits);
    Ok(())
}

/// The points of a `Point` or a `MultiPoint`. Those that cannot be read are none.
fn points_of(geometry: &GeoJson) -> Vec<Point> {
    let positions = match geometry.coordinates {
        Some(one) if geometry.is("Point") => vec![one],
        Some(list) if geometry.is("MultiPoint") => json::split_part::<Listed<RawJson>>(list).unwrap_or_default().0,
        _ => Vec::new(),
    };
    let point = |position: RawJson| match serde_json::from_str::<Vec<f64>>(position.0).ok()?[..] {
        [x, y, ..] => Some(Point::new(x, y)),
        _ => None,
    };
    positions.into_iter().filter_map(point).collect()
}

impl Parts {
    fn of(geometry: RawJson, limits: &Limits) -> Result<Self> {
        let mut parts = Self::default();
        parts.polygons = GeoJson::polygons(geometry.0, Some(limits), &mut |part| {
            parts.other = Some(excerpt(&part.kind));
            parts.points.extend(points_of(part));
            POINTS_AND_LINES.iter().any(|kind| part.is(kind))
        })?;
        Ok(parts)
    }
}
