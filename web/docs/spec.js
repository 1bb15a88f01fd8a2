// The parts of an OpenAPI document that the page reads.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {unknown[]} [enum]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 * @property {unknown[]} [examples]
 */

/** @typedef {{ schema?: Schema, example?: unknown, examples?: Record<string, { value?: unknown }> }} Media */
/** @typedef {{ $ref?: string, description?: string, content?: Record<string, Media> }} Message */
/** @typedef {Media & { $ref?: string, name: string, in: string, description?: string, required?: boolean }} Parameter */

/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string[]} [tags]
 * @property {string} [summary]
 * @property {string} [description]
 * @property {Parameter[]} [parameters]
 * @property {Message} [requestBody]
 * @property {Record<string, Message>} responses
 */

/**
 * @typedef {object} Spec
 * @property {{ version: string, description: string }} info
 * @property {Record<string, Record<string, Operation>>} paths
 * @property {Record<string, Record<string, object>>} components
 */

/** @type {Spec} */
export const spec = await (await fetch("docs/openapi.json")).json();

/**
 * Follows a reference, keeping what stands beside it.
 * @template {{ $ref?: string }} T
 * @param {T} value
 * @returns {T}
 */
export function resolve(value) {
  const [, , kind = "", name = ""] = value.$ref?.split("/") ?? [];
  return { ...spec.components[kind]?.[name], ...value };
}

/**
 * A schema, and every schema that it is a choice or a blend of, but for null.
 * @param {Schema} schema
 * @returns {Schema[]}
 */
export function alternatives(schema) {
  const resolved = resolve(schema);
  const parts = resolved.oneOf ?? resolved.anyOf ?? resolved.allOf ?? [];
  return [resolved, ...parts.flatMap(alternatives)].filter((part) => part.type !== "null");
}

/**
 * An example, as the text to send.
 * @param {Media} media
 * @returns {string}
 */
export function example(media) {
  const value =
    media.example ??
    Object.values(media.examples ?? {})[0]?.value ??
    resolve(media.schema ?? {}).examples?.[0] ??
    "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
