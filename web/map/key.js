// The key that the server asks for: kept for this tab alone, and asked for when a request is refused.
import { byId } from "./dom.js";

const STORED_AS = "zonekeeper.key";
const dialog = byId("key-dialog", HTMLDialogElement);
const input = byId("key", HTMLInputElement);

/** @type {Promise<boolean> | null} */
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED_AS);

/**
 * Resolves to whether a key was given. Requests that are refused together share one question.
 * @param {string} reason
 */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    byId("key-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) sessionStorage.setItem(STORED_AS, input.value.trim());
      input.value = "";
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
