// The key that the server asks for: kept for this tab alone, and asked for when a request is refused.
import { byId } from "./dom.js";

const STORED_AS = "zonekeeper.key";
const dialog = byId("key-dialog", HTMLDialogElement);
const input = byId("key", HTMLInputElement);

/** @type {Promise<string | null> | null} */
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED_AS);

/** @param {string} key */
export const keepKey = (key) => sessionStorage.setItem(STORED_AS, key);

/**
 * Resolves to the key that was typed, if any. Requests that are refused together share one question.
 * @param {string} reason
 */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    byId("key-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.onclose = () => {
      resolve(dialog.returnValue === "use" ? input.value.trim() : null);
      input.value = "";
      asking = null;
    };
    dialog.showModal();
  });
  return asking;
}
