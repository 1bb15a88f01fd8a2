//! Turns each group of fields in a query string into one parameter for each field.

use serde_json::{Value, json};

use super::names::merge_all_of;

/// A group is a parameter with no name, whose schema is an object.
pub fn spread_groups(operation: &mut Value) {
    let Some(parameters) = operation.get_mut("parameters").and_then(Value::as_array_mut) else { return };
    for mut parameter in std::mem::take(parameters) {
        if parameter["name"] != "" {
            parameters.push(parameter);
            continue;
        }
        merge_all_of(&mut parameter["schema"]);
        let fields = parameter["schema"]["properties"].as_object().into_iter().flatten();
        parameters.extend(fields.filter_map(|(name, schema)| as_parameter(name, schema.clone())));
    }
}

/// `None` for a field that only a body can hold: a point, or a list of objects.
fn as_parameter(name: &str, mut schema: Value) -> Option<Value> {
    // A query string has no `null`.
    let choices = schema.get("oneOf").and_then(Value::as_array);
    if let Some(choice) = choices.and_then(|choices| choices.iter().find(|choice| choice["type"] != "null")) {
        let description = schema.get("description").cloned();
        schema = choice.clone();
        if let Some(description) = description {
            schema["description"] = description;
        }
    }
    let schema = schema.as_object_mut()?;
    if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)) {
        schema.insert("type".into(), kind.clone());
    }
    // A seed may be a number in JSON, but a query string has only its digits.
    if schema.get("$ref").is_some_and(|reference| reference == "#/components/schemas/SeedText") {
        schema.shift_remove("$ref");
        schema.insert("type".into(), "string".into());
    }
    if schema.contains_key("$ref") || schema.get("items").is_some_and(|item| item.get("$ref").is_some()) {
        return None;
    }

    let mut parameter = json!({"name": name, "in": "query", "required": false});
    for keyword in ["description", "example"] {
        if let Some(value) = schema.shift_remove(keyword) {
            parameter[keyword] = value;
        }
    }
    parameter["schema"] = schema.clone().into();
    Some(parameter)
}
