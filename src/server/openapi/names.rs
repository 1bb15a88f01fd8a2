//! Gives every object and every choice of words in the spec a name, and one name however often it occurs.
//!
//! Generators make a class of each. Of one that has no name they make a new class wherever it stands, with a name such
//! as `FindPathsResponse200ResultsItemType0`, so that a point from one reply cannot be sent in another request.

use serde_json::{Map, Value, json};

/// A schema is named after the place where it is first met: its operation or the schema that holds it, and then its
/// field. These have better names.
const BETTER_NAMES: &[(&str, &str)] = &[
    ("CastRaysAcrossZonesReply", "Steps"),
    ("ContainmentLocation", "Location"),
    ("CreatedZones", "SummaryList"),
    ("ExportZonesFormat", "ExportFormat"),
    ("FindNearestAcrossZonesReply", "NearestPoints"),
    ("FindPathsAcrossZonesReply", "FoundPaths"),
    ("ImportFileFormat", "Format"),
    ("LocatePointsFormat", "BatchFormat"),
    ("LocateReplyResultsItem", "ZoneIds"),
    ("MoveBatchHeight", "HeightMode"),
    ("MoveBatchPrecision", "Precision"),
    ("NearbyListZonesItem", "NearbyZone"),
    ("NearbyReplyResultsItem", "NearbyList"),
    ("NearestPointsResultsItemError", "FailedQuery"),
    ("NewZonesZones", "DefinitionList"),
    ("ProblemCode", "ErrorCode"),
    ("RingPoints", "PointList"),
    ("SampleRequestFormat", "SampleFormat"),
    ("SampleTagReply", "TaggedSample"),
    ("SampleZoneReply", "Sample"),
    ("TaggedSamplePointsItem", "TaggedPoint"),
    ("TestPointMethod", "ContainsMethod"),
    ("TransitionsReplyResultsItem", "Transition"),
    ("WanderAcrossZonesReply", "Walks"),
    ("WanderOnceReply", "Walk"),
];

const SCHEMAS: &str = "#/components/schemas/";

/// Moves the inline schemas of `spec` to its components.
pub fn name_inline_schemas(spec: &mut Value) {
    let declared = spec["components"]["schemas"].as_object().cloned().unwrap_or_default();
    let mut named = Named(declared.clone());
    named.0.values_mut().for_each(merge_all_of);
    for name in declared.keys() {
        let mut schema = named.0[name].take();
        named.name_parts(&mut schema, name);
        named.0[name] = schema;
    }
    for operation in members(&mut spec["paths"]).flat_map(members) {
        let name = pascal_case(operation["operationId"].as_str().unwrap_or_default());
        for parameter in operation.get_mut("parameters").into_iter().flat_map(members) {
            let place = name.clone() + &pascal_case(parameter["name"].as_str().unwrap_or_default());
            if let Some(schema) = parameter.get_mut("schema") {
                named.name(schema, &place);
            }
        }
        for schema in operation.get_mut("requestBody").into_iter().flat_map(body_schemas) {
            named.name(schema, &format!("{name}Request"));
        }
        for schema in members(&mut operation["responses"]).flat_map(body_schemas) {
            named.name(schema, &format!("{name}Reply"));
        }
    }
    named.0.sort_keys();
    spec["components"]["schemas"] = named.0.into();
}

/// The schemas that have a name.
struct Named(Map<String, Value>);

impl Named {
    /// Replaces `schema`, which stands at `place`, by a reference if it is an object or a choice of words.
    fn name(&mut self, schema: &mut Value, place: &str) {
        let mut name = BETTER_NAMES.iter().find(|(known, _)| *known == place).map_or(place, |it| it.1).to_owned();
        merge_all_of(schema);
        self.name_parts(schema, &name);
        if schema["type"] != "object" && schema.get("enum").is_none() {
            return;
        }
        if schema.get("properties").is_none() && schema["additionalProperties"] == true {
            name = "JsonObject".into();
        }
        let description = schema.get("description").cloned();
        match self.0.iter().find(|(_, known)| structure(known) == structure(schema)) {
            Some((known, _)) => name.clone_from(known),
            None => {
                while self.0.contains_key(&name) {
                    name += "Object";
                }
                // The description may be about this one use of it, so it stays with the reference.
                remove(schema, "description");
                self.0.insert(name.clone(), schema.take());
            }
        }
        *schema = json!({"$ref": format!("{SCHEMAS}{name}")});
        if let Some(description) = description {
            schema["description"] = description;
        }
    }

    /// Names what `schema`, which is called `name`, is made of.
    fn name_parts(&mut self, schema: &mut Value, name: &str) {
        if schema["type"] == json!(["object", "null"]) {
            remove(schema, "type");
            schema["oneOf"] = json!([{"type": "object"}, {"type": "null"}]);
        }
        // Generators take an object that lists no fields for one that may have none.
        if schema["type"] == "object" && schema.get("properties").or(schema.get("additionalProperties")).is_none() {
            schema["additionalProperties"] = true.into();
        }
        for (field, part) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
            self.name(part, &format!("{name}{}", pascal_case(field)));
        }
        if let Some(item) = schema.get_mut("items") {
            self.name(item, &format!("{name}Item"));
        }
        for keyword in ["oneOf", "anyOf", "allOf"] {
            for choice in schema.get_mut(keyword).into_iter().flat_map(members) {
                let first_field = pascal_case(choice["required"][0].as_str().unwrap_or_default());
                self.name(choice, &format!("{name}{first_field}"));
            }
        }
    }
}

/// Makes one object of the `allOf` that stands for a struct with flattened fields.
pub fn merge_all_of(schema: &mut Value) {
    let Some(parts) = schema.get_mut("allOf").and_then(Value::as_array_mut) else { return };
    parts.iter_mut().for_each(merge_all_of);
    if parts.iter().any(|part| part.get("properties").is_none()) {
        return;
    }
    let fields = parts.iter().filter_map(|part| part["properties"].as_object().cloned()).flatten();
    let fields: Map<String, Value> = fields.collect();
    let required: Vec<Value> = parts.iter().filter_map(|part| part["required"].as_array().cloned()).flatten().collect();
    remove(schema, "allOf");
    (schema["type"], schema["properties"]) = ("object".into(), fields.into());
    if !required.is_empty() {
        schema["required"] = required.into();
    }
}

fn remove(schema: &mut Value, keyword: &str) {
    if let Some(schema) = schema.as_object_mut() {
        schema.shift_remove(keyword);
    }
}

/// `schema` without what only describes it.
fn structure(schema: &Value) -> Value {
    // A field may be called `description` too, but its schema is an object, and a description is text.
    let describes = |key: &str, value: &Value| {
        matches!((key, value), ("description", Value::String(_)) | ("example" | "examples", _))
            || (key == "format" && value == "double")
    };
    match schema {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, value)| !describes(key, value));
            kept.map(|(key, value)| (key.clone(), structure(value))).collect()
        }
        Value::Array(items) => items.iter().map(structure).collect(),
        other => other.clone(),
    }
}

/// The values of an object, or the items of a list.
pub fn members(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    let (object, list) = match value {
        Value::Object(object) => (Some(object), None),
        Value::Array(list) => (None, Some(list)),
        _ => (None, None),
    };
    object.into_iter().flat_map(Map::values_mut).chain(list.into_iter().flatten())
}

/// The schema of a request's or a reply's body, in each of its media types.
fn body_schemas(message: &mut Value) -> impl Iterator<Item = &mut Value> {
    message.get_mut("content").into_iter().flat_map(members).filter_map(|media| media.get_mut("schema"))
}

fn pascal_case(snake_case: &str) -> String {
    let letters = snake_case.split(['_', '-']).flat_map(|word| word.char_indices());
    letters.map(|(at, letter)| if at == 0 { letter.to_ascii_uppercase() } else { letter }).collect()
}
