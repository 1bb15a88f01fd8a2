// The chosen zone's facts and warnings, the fields of its definition, and deleting it.
/** @import { Detail, Named } from "../types.js" */
import { zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, counted, measure, showFacts, showLines } from "./dom.js";
import { restore, save } from "./edits.js";
import { zoneField, zoneFields } from "./field.js";
import { readFreeId, readLength, readNumber, readObjectText, readTags, writeTags } from "./inputs.js";
import { indented } from "./json-text.js";
import { dismissNews, notify } from "./notice.js";
import { describePoint, heightOf, toPlane } from "./plane.js";
import { state, watch } from "./state.js";
import { inMapWords } from "./wording.js";
import { titleOf } from "./zone.js";

/** @param {Detail} zone */
function sizeOf({ area, vertex_count: vertices, triangle_count: triangles, link, ground, plane }) {
  const place = (/** @type {Named} */ end) => describePoint(toPlane(end, plane), plane, heightOf(end, plane));
  if (link) return { From: place(link.from), To: place(link.to), Cost: measure(link.cost) };
  return {
    Area: measure(area),
    Outline: `${vertices.toLocaleString("en")} vertices, ${counted(triangles, "triangle")}`,
    Ground: ground && [...new Set([ground.min ?? 0, ground.max ?? 0])].map(measure).join(" to "),
  };
}

function show() {
  const { detail } = state;
  byId("welcome").hidden = state.chosen !== null;
  byId("zone").hidden = !detail;
  if (!detail) return;
  const isWaiting = state.waiting.some(({ to }) => to === detail);
  byId("zone").classList.toggle("composed", Boolean(detail.composed));
  byId("zone").classList.toggle("link", Boolean(detail.link));
  byId("zone-name").textContent = titleOf(detail);
  byId("field-one-way", HTMLInputElement).checked = detail.link?.one_way ?? false;
  showFacts(byId("zone-facts"), {
    ...sizeOf(detail),
    Source: detail.definition.source,
    Revision: isWaiting ? "not saved yet" : String(detail.revision),
  });
  showLines(byId("zone-warnings"), detail.warnings.map(inMapWords));
  byId("height-note").hidden = !detail.definition.transform || !detail.definition.height;
  showCurl(byId("zone-curl"), zoneCall(detail.id));
}

/** @param {string} text */
function readPriority(text) {
  if (!/^\s*(-?\d+)?\s*$/.test(text)) throw new Error("Use a whole number, such as 2 or -1.");
  return String(BigInt(text));
}

function startFields() {
  const input = (/** @type {string} */ name) => byId(`field-${name}`, HTMLInputElement);
  const textArea = (/** @type {string} */ name) => byId(`field-${name}`, HTMLTextAreaElement);
  zoneField(
    input("name"),
    ({ name }) => name ?? "",
    (text) => ({ name: text.trim() }),
  );
  zoneField(
    input("id"),
    ({ id }) => id,
    (text, { id }) => ({ id: text.trim() === id ? id : readFreeId(text) }),
  );
  zoneField(
    input("tags"),
    ({ tags }) => writeTags(tags ?? []),
    (text) => ({ tags: readTags(text) }),
  );
  zoneField(
    input("priority"),
    ({ priority = "0" }) => (priority === "0" ? "" : priority),
    (text) => ({ priority: readPriority(text) }),
  );
  zoneFields(
    [input("min"), input("max")],
    ({ height }) => [String(height?.min ?? ""), String(height?.max ?? "")],
    (texts, { height }) => {
      const [min, max] = texts.map(readNumber);
      if ((min ?? -Infinity) > (max ?? Infinity))
        throw new Error(`${min} is above ${max}. Change the other end too.`);
      return { height: { ...height, min, max } };
    },
  );
  // A radius of 0 is none. A cost of 0 is not, so the server must refuse it.
  for (const [field, read] of /** @type {const} */ ([
    ["cost", readNumber],
    ["radius", readLength],
  ])) {
    zoneField(
      input(field),
      ({ link }) => String(link?.[field] ?? ""),
      (text, { link }) => ({ link: link && { ...link, [field]: read(text) } }),
    );
  }
  input("one-way").onchange = () => {
    const { detail } = state;
    const link = detail?.definition.link;
    const oneWay = input("one-way").checked || undefined;
    if (link) save(detail, { ...detail.definition, link: { ...link, one_way: oneWay } });
  };
  zoneField(
    input("weld"),
    ({ weld }) => String(weld ?? ""),
    (text) => ({ weld: readLength(text) }),
  );
  zoneField(
    textArea("properties"),
    ({ properties }) => indented(properties ?? ""),
    (text) => ({ properties: readObjectText(text, '{"depth": 3}') }),
  );
  zoneField(
    textArea("transform"),
    ({ transform }) => JSON.stringify(transform) ?? "",
    (text) => ({ transform: JSON.parse(readObjectText(text, '{"rotation": 90}') ?? "null") }),
  );
}

function deleteZone() {
  const { detail } = state;
  if (!detail) return;
  save(detail, null, dismissNews);
  notify(`Deleted ${titleOf(detail)}.`, { action: { name: "Bring it back", run: () => restore(detail) } });
}

export function startInspector() {
  watch(["chosen", "detail", "waiting"], show);
  startFields();
  byId("zone-delete").onclick = deleteZone;
}
