// The chosen zone's facts and warnings, the fields of its definition, and deleting it.
import { zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, counted, measure, showFacts, showLines } from "./dom.js";
import { save, undo } from "./edits.js";
import { zoneField } from "./field.js";
import { readId, readLength, readNumber, readObjectText, readTags, writeTags } from "./inputs.js";
import { indented } from "./json-text.js";
import { notify, report } from "./notice.js";
import { state, watch } from "./state.js";
import { titleOf } from "./zone.js";

function show() {
  const { detail } = state;
  byId("welcome").hidden = state.chosen !== null;
  byId("zone").hidden = !detail;
  if (!detail) return;
  byId("zone").classList.toggle("composed", Boolean(detail.composed));
  byId("zone-name").textContent = titleOf(detail);
  showFacts(byId("zone-facts"), {
    Area: measure(detail.area),
    Outline: `${detail.vertex_count.toLocaleString("en")} vertices, ${counted(detail.triangle_count, "triangle")}`,
    Source: detail.definition.source,
    Revision: String(detail.revision),
  });
  showLines(byId("zone-warnings"), detail.warnings);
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
    (text) => ({ id: readId(text) }),
  );
  zoneField(
    input("tags"),
    ({ tags }) => writeTags(tags ?? []),
    (text) => ({ tags: readTags(text) }),
  );
  zoneField(
    input("priority"),
    ({ priority }) => priority ?? "",
    (text) => ({ priority: readPriority(text) }),
  );
  for (const end of /** @type {const} */ (["min", "max"])) {
    zoneField(
      input(end),
      ({ height }) => String(height?.[end] ?? ""),
      (text, { height }) => ({ height: { ...height, [end]: readNumber(text) } }),
    );
  }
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

async function deleteZone() {
  const { detail } = state;
  if (!detail) return;
  await save(detail, () => null);
  notify(`Deleted ${titleOf(detail)}.`, { action: { name: "Bring it back", run: undo } });
}

export function startInspector() {
  watch(["chosen", "detail"], show);
  startFields();
  byId("zone-delete").onclick = () => deleteZone().catch(report);
}
