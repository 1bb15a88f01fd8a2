// Composed zones: the tool that picks their parts on the map, and the list of their steps.
/** @import { Operation, Step, Tool } from "../types.js" */
import { OPERATIONS, readStep, writeStep } from "./compose.js";
import { byId, element } from "./dom.js";
import { save } from "./edits.js";
import { zonesAt } from "./floor.js";
import { iconButton } from "./icons.js";
import { showError } from "./inputs.js";
import { createNamed } from "./new-zone.js";
import { messageOf } from "./notice.js";
import { state, watch } from "./state.js";
import { titleOf } from "./zone.js";

/** Starts a tag where a part is typed. No id can hold it. */
const TAG_MARK = "#";
const MOST_SUGGESTIONS = 200;

const nextOperation = byId("step-operation", HTMLSelectElement);
const nextPart = byId("step-part", HTMLInputElement);

const operationOptions = () =>
  Object.entries(OPERATIONS).map(([value, name]) => element("option", { value }, name));

/** @param {(steps: Step[]) => Step[]} change */
function changeSteps(change) {
  const { detail } = state;
  if (detail) save(detail, { ...detail.definition, compose: change(detail.definition.compose ?? []) });
}

/**
 * @param {string} name
 * @param {boolean} byTag
 */
function appendStep(name, byTag) {
  const step = writeStep({ operation: /** @type {Operation} */ (nextOperation.value), byTag, names: [name] });
  // The same step twice in a row, as from a double click, changes nothing.
  if (JSON.stringify(state.detail?.definition.compose?.at(-1)) !== JSON.stringify(step))
    changeSteps((steps) => [...steps, step]);
}

/**
 * @param {Step} step
 * @param {number} index
 * @param {Step[]} all
 */
function stepRow(step, index, all) {
  const { operation, byTag, names } = readStep(step);
  const choice = element("select", { ariaLabel: `Step ${index + 1}` }, ...operationOptions());
  choice.value = operation;
  choice.onchange = () => {
    const changed = writeStep({ operation: /** @type {Operation} */ (choice.value), byTag, names });
    changeSteps((steps) => steps.with(index, changed));
  };
  const raise = iconButton("up", `Move step ${index + 1} up`, () =>
    changeSteps((steps) => steps.toSpliced(index - 1, 2, step, steps[index - 1])),
  );
  const remove = iconButton("cross", `Remove step ${index + 1}`, () =>
    changeSteps((steps) => steps.toSpliced(index, 1)),
  );
  raise.disabled = index === 0;
  remove.disabled = all.length === 1;
  const parts = names.map((name) =>
    byTag ? TAG_MARK + name : titleOf(state.zones?.get(name) ?? { id: name }),
  );
  return element("li", {}, choice, element("span", {}, parts.join(", ")), raise, remove);
}

function showSteps() {
  byId("steps").replaceChildren(...(state.detail?.definition.compose ?? []).map(stepRow));
}

function suggestParts() {
  const typed = nextPart.value.trim().toLowerCase();
  const zones = [...(state.zones?.values() ?? [])].filter(({ id, link }) => id !== state.chosen && !link);
  const tags = new Set(
    zones.flatMap((zone) => (zone.composed ? [] : zone.tags.map((tag) => TAG_MARK + tag))),
  );
  const parts = [...tags, ...zones.map(({ id }) => id)].filter((part) => part.toLowerCase().includes(typed));
  byId("step-parts").replaceChildren(
    ...parts.slice(0, MOST_SUGGESTIONS).map((value) => element("option", { value })),
  );
  showError(nextPart, "");
}

function appendTypedStep() {
  const text = nextPart.value.trim();
  const byTag = text.startsWith(TAG_MARK);
  try {
    if (!text) throw new Error(`Give a zone's id, or a tag after ${TAG_MARK}.`);
    if (!byTag && !state.zones?.has(text)) throw new Error(`No zone has the id "${text}".`);
    if (state.zones?.get(text)?.link) throw new Error("A link is no place, so it cannot be a part.");
    appendStep(byTag ? text.slice(TAG_MARK.length) : text, byTag);
    nextPart.value = "";
  } catch (error) {
    showError(nextPart, messageOf(error));
  }
}

/** @type {Tool} */
export const composeTool = {
  hint: () =>
    state.detail?.composed
      ? `Click a zone to ${nextOperation.value} it. The step's kind, and steps by tag, are in the panel.`
      : "Click the zone that a new composed zone starts from.",
  click(at) {
    const [part] = zonesAt(at);
    if (!part) return;
    if (state.detail?.composed) appendStep(part.id, false);
    else createNamed("New composed zone", { compose: [{ add: part.id }] });
  },
};

export function startComposing() {
  nextOperation.append(...operationOptions());
  nextOperation.value = "subtract";
  nextPart.onfocus = nextPart.oninput = suggestParts;
  byId("step-form").onsubmit = (event) => {
    event.preventDefault();
    appendTypedStep();
  };
  // A part's change reloads the zone, and must not close a menu that is open in its steps.
  let shown = "";
  watch(["detail"], () => {
    const version = JSON.stringify([state.detail?.id, state.detail?.definition.compose]);
    if (version !== shown) showSteps();
    shown = version;
  });
}
