// Fields of the chosen zone's definition. What is typed stays until it is saved, or put aside with Esc.
/** @import { Definition } from "../types.js" */
import { save } from "./edits.js";
import { showError } from "./inputs.js";
import { messageOf } from "./notice.js";
import { keyOf, state, watch } from "./state.js";
import { Conflict, Gone, Overtaken } from "./writes.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Input */
/**
 * @typedef {object} Draft
 * @property {string[]} texts
 * @property {Input} input the one that was typed in last
 * @property {string} seen what the zone had when the typing began
 * @property {boolean} [isWarned] whether the user has been told that this very text would replace someone else's
 * @property {string} [error]
 */

/** Each field's drafts by zone, so that a refused text is still there after a look at another. @type {Map<string, Draft>[]} */
const allDrafts = [];

/** A draft of a zone that has been deleted does not count. It is kept only in case the zone is brought back. */
export function hasUnsavedText() {
  const zones = allDrafts.flatMap((drafts) => [...drafts.keys()].map((key) => key.split("/")));
  return zones.some(([world, id]) => world !== state.world || state.zones?.has(id));
}

const keyOfShown = () => keyOf(state.world, state.detail?.id ?? "");

let last = state.detail;
watch(["detail"], () => {
  // Only a renaming goes from one id to another that has taken its place.
  const [before, now] = [last, state.detail];
  last = now;
  if (!before || !now || before.world !== now.world || state.zones?.has(before.id)) return;
  for (const drafts of allDrafts) {
    const draft = drafts.get(keyOf(before.world, before.id));
    if (draft && drafts.delete(keyOf(before.world, before.id))) drafts.set(keyOfShown(), draft);
  }
});

/**
 * Inputs that are saved together, as the two ends of a range must be.
 * @param {Input[]} inputs
 * @param {(definition: Definition) => string[]} read
 * @param {(texts: string[], definition: Definition) => Partial<Definition>} parse throws to refuse the texts
 */
export function zoneFields(inputs, read, parse) {
  /** @type {Map<string, Draft>} */
  const drafts = new Map();
  allDrafts.push(drafts);
  const advice = `Press ${inputs[0] instanceof HTMLInputElement ? "" : "Ctrl+"}Enter to save it all the same.`;

  function show() {
    if (!state.detail) return;
    const draft = drafts.get(keyOfShown());
    const texts = draft?.texts ?? read(state.detail.definition);
    inputs.forEach((input, index) => {
      if (input.value !== texts[index]) input.value = texts[index];
      showError(input, (draft?.input === input && draft.error) || "");
    });
  }

  /** @param {boolean} isAskedFor leaving a field does not send again what was refused */
  function commit(isAskedFor) {
    const [key, { detail }] = [keyOfShown(), state];
    const draft = drafts.get(key);
    if (!detail || !draft || (draft.error && !isAskedFor)) return;
    /** Returns whether the user can see the reason. @param {unknown} error */
    function refuse(error) {
      if (!draft || drafts.has(key) || (key !== keyOfShown() && error instanceof Conflict)) return false;
      const isWarned = error instanceof Overtaken;
      drafts.set(key, { ...draft, isWarned, error: messageOf(error) + (isWarned ? ` ${advice}` : "") });
      show();
      return key === keyOfShown() && !(error instanceof Gone);
    }
    drafts.delete(key);
    try {
      const current = String(read(detail.definition));
      const definition = { ...detail.definition, ...parse(draft.texts, detail.definition) };
      if (String(read(definition)) === current) return show();
      if (draft.seen !== current && !draft.isWarned) throw new Overtaken();
      save(detail, definition, refuse);
    } catch (error) {
      refuse(error);
    }
  }

  for (const input of inputs) {
    input.oninput = () => {
      const seen = drafts.get(keyOfShown())?.seen ?? String(state.detail && read(state.detail.definition));
      drafts.set(keyOfShown(), { texts: inputs.map(({ value }) => value), input, seen });
      show();
    };
    input.onblur = () => commit(false);
    input.onkeydown = (event) => {
      if (event.isComposing) return;
      const isOneLine = input instanceof HTMLInputElement;
      if (event.key === "Enter" && (isOneLine || event.ctrlKey || event.metaKey)) commit(true);
      if (event.key !== "Escape") return;
      drafts.delete(keyOfShown());
      show();
    };
  }
  watch(["detail"], show);
}

/**
 * @param {Input} input
 * @param {(definition: Definition) => string} read
 * @param {(text: string, definition: Definition) => Partial<Definition>} parse throws to refuse the text
 */
export const zoneField = (input, read, parse) =>
  zoneFields(
    [input],
    (definition) => [read(definition)],
    ([text], definition) => parse(text, definition),
  );
