// The notice over the map: one line of news, and the edits that were not saved, which only the user can dismiss.
import { byId } from "./dom.js";

const SHOWN_MS = 5000;
const notice = byId("notice");
const actionButton = byId("notice-action");

/** @typedef {{ isError?: boolean, action?: { name: string, run(): void } }} Options */

/** @type {(Options & { text: string }) | null} */
let news = null;
/** How many edits were lost, by the words that say which and why. @type {Map<string, number>} */
const losses = new Map();
let timer = 0;

function show() {
  const lines = [...losses].map(
    ([words, count]) => `Not saved${count > 1 ? ` (${count} times)` : ""}: ${words}`,
  );
  if (news) lines.push(news.text);
  notice.hidden = !lines.length;
  notice.classList.toggle("error", losses.size > 0 || Boolean(news?.isError));
  byId("notice-text").textContent = lines.join("\n");
  actionButton.hidden = !news?.action;
  actionButton.textContent = news?.action?.name ?? "";
}

/**
 * An error stays until it is dismissed or replaced.
 * @param {string} text
 * @param {Options} [options]
 */
export function notify(text, options = {}) {
  news = { text, ...options };
  clearTimeout(timer);
  if (!options.isError) timer = setTimeout(dismissNews, SHOWN_MS);
  show();
}

/** @param {string} words which edit was not saved, and why */
export function reportLoss(words) {
  losses.set(words, (losses.get(words) ?? 0) + 1);
  show();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) => notify(messageOf(error), { isError: true });

export function dismissNews() {
  news = null;
  show();
}

actionButton.onclick = () => {
  const action = news?.action;
  dismissNews();
  action?.run();
};
byId("notice-close").onclick = () => {
  losses.clear();
  dismissNews();
};
