// The one line of news over the map. An error stays until it is dismissed or replaced.
import { byId } from "./dom.js";

const SHOWN_MS = 5000;
const notice = byId("notice");
let timer = 0;

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
export function notify(text, isError = false) {
  notice.hidden = false;
  notice.classList.toggle("error", isError);
  byId("notice-text").textContent = text;
  clearTimeout(timer);
  if (!isError) timer = setTimeout(dismiss, SHOWN_MS);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) => notify(messageOf(error), true);

function dismiss() {
  notice.hidden = true;
}

byId("notice-close").onclick = dismiss;
