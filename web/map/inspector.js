// The chosen zone's facts, warnings and properties; editing its tags, and deleting it.
/** @import { Detail } from "../types.js" */
import { zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, counted, measure, showFacts, showLines } from "./dom.js";
import { save } from "./edits.js";
import { notify } from "./notice.js";
import { state, watch } from "./state.js";
import { titleOf } from "./zone.js";

const tags = byId("zone-tags", HTMLInputElement);

/** The zone as it was when the typing of tags began. @type {Detail | null} */
let typingOn = null;

/**
 * Commas part the tags, so one that holds a comma or a quote is written as a JSON string.
 * @param {string[]} list
 */
const writeTags = (list) =>
  list.map((tag) => (/[,"]|^\s|\s$|\p{Cc}/u.test(tag) ? JSON.stringify(tag) : tag)).join(", ");

/** @param {string} text */
function readTags(text) {
  const words = (text.match(/"(?:[^"\\]|\\.)*"|[^,\s][^,]*/g) ?? []).map((word) => {
    try {
      return word.startsWith('"') ? String(JSON.parse(word)) : word.trim();
    } catch {
      return word.trim();
    }
  });
  return [...new Set(words)];
}

function show() {
  const { detail } = state;
  byId("welcome").hidden = state.chosen !== null;
  byId("zone").hidden = !detail;
  if (!detail) return;
  const { definition } = detail;
  const { height } = definition;
  byId("zone-name").textContent = titleOf(detail);
  showFacts(byId("zone-facts"), {
    Id: detail.id,
    Area: measure(detail.area),
    Outline: `${detail.vertex_count.toLocaleString("en")} vertices, ${counted(detail.triangle_count, "triangle")}`,
    Height:
      height &&
      `${height.min ?? "any"} to ${height.max ?? "any"}${definition.transform ? ", before the transform" : ""}`,
    Priority: detail.priority ? String(detail.priority) : undefined,
    Source: definition.source,
    Revision: String(detail.revision),
  });
  if (!typingOn) tags.value = writeTags(detail.tags);
  showLines(byId("zone-warnings"), detail.warnings);
  byId("zone-properties").textContent = JSON.stringify(definition.properties, null, 2) ?? "";
  showCurl(byId("zone-curl"), zoneCall(detail.id));
}

async function saveTags() {
  const base = typingOn;
  typingOn = null;
  if (base && !(await save(base.id, base, { ...base.definition, tags: readTags(tags.value) }))) show();
}

async function deleteZone() {
  const { detail } = state;
  if (detail && (await save(detail.id, detail, null)))
    notify(`Deleted ${titleOf(detail)}. Undo brings it back.`);
}

export function startInspector() {
  // Choosing another zone takes the focus, and so saves; only the zone's deletion gets here in mid-word.
  watch(["chosen"], () => (typingOn = null));
  watch(["chosen", "detail"], show);
  tags.oninput = () => (typingOn ??= state.detail);
  tags.onchange = tags.onblur = saveTags;
  byId("zone-delete").onclick = deleteZone;
}
