// Shows a schema as a list of its fields.

import { alternatives } from "./spec.js";
import { make, prose } from "./text.js";

/** @import { Schema } from "./spec.js" */

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeName(schema) {
  const names = alternatives(schema).flatMap((part) => {
    if (part.enum) return part.enum.map((value) => JSON.stringify(value));
    return part.items ? [`[${typeName(part.items)}]`] : (part.type ?? []);
  });
  return [...new Set(names)].filter((name) => name !== "null").join(" | ");
}

/**
 * @param {Schema} schema
 * @returns {[string, Schema][]}
 */
function fieldsOf(schema) {
  return alternatives(schema).flatMap((part) =>
    part.items ? fieldsOf(part.items) : Object.entries(part.properties ?? {}),
  );
}

/**
 * A label that opens to show the fields, if there are any. They are listed on opening, since schemas may nest for ever.
 * @param {(Node | string)[]} label
 * @param {Schema} schema
 * @returns {HTMLElement}
 */
export function withFields(label, schema = {}) {
  const fields = new Map(fieldsOf(schema));
  if (fields.size === 0) return make("div", {}, ...label);
  const details = make("details", {}, make("summary", {}, ...label));
  const list = () =>
    details.append(
      make("div", { className: "fields" }, ...[...fields].map(([name, field]) => describe(name, field))),
    );
  details.addEventListener("toggle", list, { once: true });
  return details;
}

/**
 * @param {string} name
 * @param {Schema} schema
 * @returns {HTMLElement}
 */
function describe(name, schema) {
  const description = alternatives(schema).find((part) => part.description)?.description;
  return withFields(
    [make("code", {}, name), make("small", {}, ` ${typeName(schema)} `), ...prose(description)],
    schema,
  );
}
