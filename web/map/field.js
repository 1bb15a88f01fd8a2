// A field of the chosen zone's definition. What is typed in it stays until it is saved, or put aside with Esc.
/** @import { Definition, Detail, Version } from "../types.js" */
import { save } from "./edits.js";
import { showError } from "./inputs.js";
import { messageOf, notify } from "./notice.js";
import { state, watch } from "./state.js";
import { afterOwnWrites, Conflict, IdTaken, keyOf } from "./writes.js";
import { titleOf } from "./zone.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Version} [seen] the zone when the typing began; absent once a conflict has been reported
 * @property {boolean} [isSent]
 * @property {number} [savedAs] the revision that holds it
 * @property {string} [error]
 */

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(definition: Definition) => string} read
 * @param {(text: string, definition: Definition) => Partial<Definition>} parse throws to refuse the text
 */
export function zoneField(input, read, parse) {
  const isOneLine = input instanceof HTMLInputElement;
  /** By zone, so that a refused text is still there after a look at another. @type {Map<string, Draft>} */
  const drafts = new Map();
  const keyOfShown = () => keyOf(state.world, state.detail?.id ?? "");

  function show() {
    const { detail } = state;
    if (!detail) return;
    if (detail.revision >= (drafts.get(keyOfShown())?.savedAs ?? Infinity)) drafts.delete(keyOfShown());
    const draft = drafts.get(keyOfShown());
    const text = draft?.text ?? read(detail.definition);
    if (input.value !== text) input.value = text;
    showError(input, draft?.error ?? "");
  }

  /**
   * @param {Draft} draft
   * @param {Detail} zone
   */
  async function commit(draft, zone) {
    draft.error = "";
    draft.isSent = true;
    try {
      parse(draft.text, zone.definition);
      const { revision } = await save(draft.seen ?? zone, ({ definition }) =>
        read(definition) === draft.text ? definition : { ...definition, ...parse(draft.text, definition) },
      );
      draft.savedAs = revision ?? 0;
    } catch (error) {
      const isOverwritable = error instanceof Conflict && !(error instanceof IdTaken);
      const advice = isOverwritable ? ` Press ${isOneLine ? "" : "Ctrl+"}Enter to save it all the same.` : "";
      draft.isSent = false;
      draft.seen = undefined;
      draft.error = messageOf(error) + advice;
      if (state.detail?.id !== zone.id) notify(`${titleOf(zone)}: ${messageOf(error)}`, { isError: true });
    }
    show();
  }

  /** @param {boolean} isAskedFor leaving a field does not send again what was refused */
  function commitShown(isAskedFor) {
    const draft = drafts.get(keyOfShown());
    if (state.detail && draft && !draft.isSent && (isAskedFor || !draft.error)) commit(draft, state.detail);
  }

  input.oninput = () => {
    const last = drafts.get(keyOfShown());
    const seen = last?.seen && !last.isSent ? last.seen : (state.detail ?? undefined);
    drafts.set(keyOfShown(), { text: input.value, seen });
    show();
  };
  input.onblur = () => commitShown(false);
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && (isOneLine || event.ctrlKey || event.metaKey)) commitShown(true);
    if (event.key !== "Escape" || drafts.get(keyOfShown())?.isSent) return;
    drafts.delete(keyOfShown());
    show();
  };

  let last = state.detail;
  watch(["detail"], () => {
    // A zone's new id may come back while its next field is being typed in.
    const draft = last && drafts.get(keyOf(last.world, last.id));
    if (last && draft && last.id !== state.detail?.id && afterOwnWrites(last).id === state.detail?.id) {
      drafts.delete(keyOf(last.world, last.id));
      drafts.set(keyOfShown(), draft);
    }
    last = state.detail;
    show();
  });
}
