// A dialog with a form. It stays open, with what was typed, until what it asks for has been done.
import { byId } from "./dom.js";
import { showError } from "./inputs.js";
import { messageOf } from "./notice.js";
import { state, watch } from "./state.js";

/**
 * Resolves, when the dialog closes, to whether `act` has succeeded.
 * @param {string} name the dialog is `#name-dialog`, and its line for waiting and failure `#name-status`
 * @param {(closed: AbortSignal) => Promise<unknown>} act must start nothing once the dialog is closed
 * @param {(error: unknown) => HTMLElement | undefined} fieldAtFault
 * @returns {Promise<boolean>}
 */
export function runDialog(name, act, fieldAtFault) {
  const dialog = byId(`${name}-dialog`, HTMLDialogElement);
  const status = byId(`${name}-status`);
  const closing = new AbortController();

  /** @param {boolean} isBusy */
  function startAfresh(isBusy) {
    dialog.ariaBusy = String(isBusy);
    status.textContent = isBusy ? "Waiting for the server…" : "";
    for (const input of dialog.querySelectorAll("input")) showError(input, "");
  }

  /** @param {unknown} error */
  function showFailure(error) {
    startAfresh(false);
    const input = fieldAtFault(error);
    if (input) showError(input, messageOf(error));
    else status.textContent = messageOf(error);
    input?.focus();
  }

  startAfresh(false);
  dialog.showModal();
  return new Promise((resolve) => {
    /** @param {boolean} isDone */
    function close(isDone) {
      closing.abort();
      dialog.close();
      resolve(isDone);
    }
    byId(`${name}-cancel`).onclick = dialog.oncancel = () => close(false);
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      if (dialog.ariaBusy === "true") return;
      startAfresh(true);
      try {
        await act(closing.signal);
        if (!closing.signal.aborted) close(true);
      } catch (error) {
        if (!closing.signal.aborted) showFailure(error);
      }
    };
  });
}

// An open dialog hides the map's own line about saving.
watch(["saveTrouble"], () => {
  const status = document.querySelector("dialog[open][aria-busy=true] [role=status]");
  if (status && state.saveTrouble) status.textContent = state.saveTrouble;
});
