// The one line of news over the map. An error stays until it is dismissed or replaced.
import { byId } from "./dom.js";

const SHOWN_MS = 5000;
const notice = byId("notice");
const actionButton = byId("notice-action");
let timer = 0;

/**
 * @param {string} text
 * @param {{ isError?: boolean, action?: { name: string, run(): void } }} [options]
 */
export function notify(text, { isError = false, action } = {}) {
  notice.hidden = false;
  notice.classList.toggle("error", isError);
  byId("notice-text").textContent = text;
  actionButton.hidden = !action;
  actionButton.textContent = action?.name ?? "";
  actionButton.onclick = () => {
    dismiss();
    action?.run();
  };
  clearTimeout(timer);
  if (!isError) timer = setTimeout(dismiss, SHOWN_MS);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) => notify(messageOf(error), { isError: true });

export function dismiss() {
  notice.hidden = true;
}

byId("notice-close").onclick = dismiss;
