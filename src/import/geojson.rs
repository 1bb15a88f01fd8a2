//! GeoJSON: a collection, a feature or a bare geometry; or several, in a list or one after another.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::export::Original;
use super::json;
use super::json::Items;
use super::level::Collector;
use super::refusal::{Reason, excerpt, invalid_file, skippable};
use crate::error::Result;
use crate::limits::Limits;
use crate::zone::{Definition, Polygons, Properties, Shape};

/// Of collections inside collections, each of which is scanned again.
const MAX_DEPTH: usize = 8;

const NAMES: &[&str] = &["name", "title"];
const TAGS: &[&str] = &["tags", "tag", "class", "layer"];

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
    #[serde(borrow, alias = "Geometries")]
    geometries: Option<Items<'a>>,
    #[serde(borrow, alias = "Features")]
    features: Option<Items<'a>>,
    #[serde(borrow)]
    zonekeeper: Option<Original<'a>>,
}

/// A feature's geometry, sorted out.
#[derive(Default)]
struct Parts {
    polygons: Polygons,
    /// The type of a part that is no polygon.
    other: Option<String>,
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    let mut count = 0;
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|cause| json::refusal(&cause))?;
        let features = match json::parse_part::<Object>(value) {
            _ if value.get().starts_with('[') => json::parse_part(value).map_err(invalid_file)?,
            Ok(Object { features: Some(features), .. }) => features,
            Ok(object) if !object.kind.is_empty() && !object.is("FeatureCollection") => Items(vec![value]),
            Ok(_) => return Err(invalid_file("the file is not GeoJSON: it has no features, and is no geometry")),
            Err(reason) => return Err(invalid_file(format!("the file is not GeoJSON: {reason}"))),
        };
        for feature in features.0 {
            count += 1;
            add(feature, format!("feature {count}"), out)?;
        }
    }
    Ok(())
}

impl Object<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

fn add(written: &RawValue, place: String, out: &mut Collector) -> Result<()> {
    out.hold(written.get().len() * 4)?;
    let feature: Object = match json::parse_part(written) {
        Ok(feature) => feature,
        Err(reason) => return out.add("", None, Some(place), Err(reason)),
    };
    let fields = json::parse_properties(feature.properties)?;
    let fields = &fields;
    let field = |names: &'static [&str]| {
        let members = move || fields.as_object().into_iter().flatten();
        let named = move |name: &&str| members().find(|(key, _)| key.eq_ignore_ascii_case(name));
        names.iter().filter_map(move |name| fields.get(name).or_else(|| Some(named(name)?.1)))
    };
    let id = json::parse_properties(feature.id)?;
    let key = text(&id).or_else(|| field(&["id"]).find_map(text));
    let name = field(NAMES).find_map(text).or_else(|| id.as_str().map(Into::into)).unwrap_or_default();

    let mut parts = Parts::default();
    let geometry = if feature.is("Feature") || feature.kind.is_empty() { feature.geometry } else { Some(written) };
    let outcome = match geometry {
        Some(geometry) => parts.gather(geometry, 0, out.limits)?,
        None => Err("its geometry is null".into()),
    };
    let fault = match (outcome, parts.other) {
        (Err(reason), _) => Some(reason),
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
    if let Some(original) = feature.zonekeeper {
        let outcome = skippable(original.restore(parts.polygons, fields, out.limits))?;
        return match outcome {
            Ok(definition) => out.add("", None, Some(place), Ok(definition)),
            Err(reason) => out.add(&name, key, Some(place), Err(reason)),
        };
    }
    let tags = field(TAGS).flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let tags = tags.filter_map(Value::as_str).map(Into::into).collect();
    let written = feature.properties.filter(|_| fields.is_object()).map_or("{}", RawValue::get);
    let outcome = skippable(Properties::parse(written, Some(out.limits)))?.map(|properties| Definition {
        shape: Shape::Geometry(parts.polygons),
        tags,
        properties,
        ..Definition::default()
    });
    out.add(&name, key, Some(place), outcome)
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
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
        } else {
            match skippable(Shape::from_geojson(geometry.get(), Some(limits)))? {
                Ok(Shape::Geometry(polygons)) => self.polygons.extend(polygons),
                outcome => return Ok(outcome.map(drop)),
            }
        }
        Ok(Ok(()))
    }
}
