// A dialog with a form. It stays open, with what was typed, until what it asks for has been done.
import { byId } from "./dom.js";
import { showError } from "./inputs.js";
import { messageOf } from "./notice.js";
import { state, watch } from "./state.js";

/**
 * Resolves to whether `act` succeeded, once the dialog is closed and `act` is over.
 * @param {string} name the dialog is `#name-dialog`, and its line for waiting and failure `#name-status`
 * @param {() => Promise<unknown>} act
 * @param {(error: unknown) => HTMLElement | undefined} fieldAtFault
 * @returns {Promise<boolean>}
 */
export function runDialog(name, act, fieldAtFault) {
  const dialog = byId(`${name}-dialog`, HTMLDialogElement);
  const status = byId(`${name}-status`);
  let outcome = Promise.resolve(false);

  /** @param {boolean} isBusy */
  function startAfresh(isBusy) {
    dialog.ariaBusy = String(isBusy);
    status.textContent = isBusy ? "Waiting for the server…" : "";
    for (const input of dialog.querySelectorAll("input")) showError(input, "");
  }

  async function submit() {
    startAfresh(true);
    try {
      await act();
      dialog.close();
      return true;
    } catch (error) {
      startAfresh(false);
      const input = fieldAtFault(error);
      if (input) showError(input, messageOf(error));
      else status.textContent = messageOf(error);
      input?.focus();
      return false;
    }
  }

  dialog.onsubmit = (event) => {
    event.preventDefault();
    if (dialog.ariaBusy !== "true") outcome = submit();
  };
  byId(`${name}-cancel`).onclick = () => dialog.close();
  startAfresh(false);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(outcome)));
}

// An open dialog hides the map's own line about saving.
watch(["saveTrouble"], () => {
  const status = document.querySelector("dialog[open][aria-busy=true] [role=status]");
  if (status && state.saveTrouble) status.textContent = state.saveTrouble;
});
