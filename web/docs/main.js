// Lists the spec's operations, each as a form that calls it.

import { makeExampleZone } from "./example.js";
import { withFields } from "./fields.js";
import { send } from "./send.js";
import { alternatives, example, resolve, spec } from "./spec.js";
import { make, paragraphs, prose } from "./text.js";

/** @import { Operation, Parameter } from "./spec.js" */
/** @import { Call } from "./send.js" */
/** @typedef {{ parameter: Parameter, input: HTMLInputElement | HTMLSelectElement, isList: boolean }} Control */

const key = /** @type {HTMLInputElement} */ (document.getElementById("key"));

/**
 * @param {Parameter} parameter
 * @returns {Control}
 */
function control(parameter) {
  const schemas = alternatives(parameter.schema ?? {});
  const isList = schemas.some((schema) => schema.items);
  const choices = schemas.flatMap((schema) => schema.enum ?? []).map(String);
  const input = choices.length
    ? make("select", {}, ...["", ...choices].map((choice) => make("option", {}, choice)))
    : make("input", { spellcheck: false, placeholder: isList ? "one, another" : "" });
  input.required = parameter.in === "path";
  if (!isList) input.value = example(parameter);
  return { parameter, input, isList };
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Control[]} controls
 * @returns {Call}
 */
function call(method, path, controls) {
  const query = new URLSearchParams();
  /** @type {Record<string, string>} */
  const headers = {};
  for (const { parameter, input, isList } of controls.filter((each) => each.input.value)) {
    const { name } = parameter;
    if (parameter.in === "path") path = path.replace(`{${name}}`, encodeURIComponent(input.value));
    else if (parameter.in === "header") headers[name] = input.value;
    else for (const value of isList ? input.value.split(/\s*,\s*/) : [input.value]) query.append(name, value);
  }
  // Relative to this page, so that it works behind a proxy that adds a prefix.
  const url = new URL(`.${path}`, location.href);
  url.search = query.toString();
  return { method: method.toUpperCase(), url, headers, key: key.value.trim() };
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Operation} operation
 * @returns {HTMLFormElement}
 */
function form(method, path, operation) {
  const element = make("form", {}, ...paragraphs(operation.description));
  const controls = (operation.parameters ?? []).map((parameter) => control(resolve(parameter)));
  if (controls.length) element.append(make("h3", {}, "Parameters"));
  for (const { parameter, input } of controls) {
    const note = make("small", {}, ...prose(parameter.description));
    element.append(make("label", { className: "parameter" }, make("code", {}, parameter.name), input, note));
  }

  const content = operation.requestBody?.content ?? {};
  const media = content["application/json"] ?? Object.values(content)[0];
  const body =
    media && make("textarea", { value: example(media), rows: 5, spellcheck: false, ariaLabel: "Body" });
  if (body)
    element.append(
      make("h3", {}, "Body"),
      withFields(prose(operation.requestBody?.description ?? "Fields"), media.schema),
      body,
    );

  const result = make("div");
  element.append(make("button", {}, "Send"), result, make("h3", {}, "Replies"));
  for (const [status, declared] of Object.entries(operation.responses)) {
    const reply = resolve(declared);
    const schema = Object.entries(reply.content ?? {}).find(([type]) => type.endsWith("json"))?.[1].schema;
    element.append(withFields([make("code", {}, `${status} `), ...prose(reply.description)], schema));
  }

  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    const request = { ...call(method, path, controls), ...(body && { body: body.value }) };
    result.querySelector("button")?.click();
    result.replaceChildren();
    const notes = await makeExampleZone(request, operation);
    void send(request, result);
    result.prepend(...notes);
  });
  return element;
}

/** The examples work in the page's order: zones are made first and deleted last. Other sections go at the "*". */
const SECTIONS = ["zones", "*", "deleting", "operation"];
const rank = (/** @type {string} */ name) => SECTIONS.indexOf(SECTIONS.includes(name) ? name : "*");

const FIRST_IN_THEIR_SECTIONS = ["create_zones", "delete_zone"];

/** @type {Map<string, HTMLElement[]>} */
const sections = new Map();
for (const [path, item] of Object.entries(spec.paths)) {
  for (const [method, operation] of Object.entries(item)) {
    const verb = make("span", { className: `method ${method}` }, method.toUpperCase());
    const summary = make("summary", {}, make("code", {}, verb, path), ...prose(operation.summary));
    const details = make(
      "details",
      { className: "operation", id: operation.operationId },
      summary,
      form(method, path, operation),
    );
    const name = method === "delete" ? "deleting" : (operation.tags?.[0] ?? "");
    const section = sections.get(name) ?? [];
    sections.set(name, section);
    // A zone is made before it is read, and deleted before its whole world is.
    if (FIRST_IN_THEIR_SECTIONS.includes(operation.operationId)) section.unshift(details);
    else section.push(details);
  }
}
document.getElementById("version")?.append(spec.info.version);
document
  .getElementById("operations")
  ?.replaceChildren(
    ...paragraphs(spec.info.description),
    ...[...sections]
      .sort(([a], [b]) => rank(a) - rank(b))
      .flatMap(([tag, operations]) => [make("h2", {}, tag), ...operations]),
  );

/** The operations are made after the browser has looked for the one that the address names. */
function openNamed() {
  const details = document.getElementById(location.hash.slice(1));
  if (!(details instanceof HTMLDetailsElement)) return;
  details.open = true;
  details.scrollIntoView();
}
addEventListener("hashchange", openNamed);
openNamed();
