// Shows a call as the curl command that makes it.
/** @import { Call } from "../types.js" */
import { urlOf } from "./api.js";
import { element } from "./dom.js";
import { iconButton } from "./icons.js";
import { currentKey } from "./key.js";
import { notify } from "./notice.js";

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Call} call */
function command(call) {
  const words = ["curl", quoted(urlOf(call).href)];
  // The key itself stays off the screen, which may be shared.
  if (currentKey()) words.push('-H "Authorization: Bearer $ZONEKEEPER_KEY"');
  if (call.file) words.push("--data-binary", quoted(`@${call.file.name}`));
  if (call.json) words.push("-d", quoted(JSON.stringify(call.json)));
  return words.join(" ");
}

/** @param {HTMLElement} text */
async function copy(text) {
  getSelection()?.selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    notify("Copied.");
  } catch {
    // Browsers give no clipboard to plain HTTP beyond localhost.
    notify("Press Ctrl+C to copy the selected command.");
  }
}

/**
 * @param {HTMLElement} holder
 * @param {Call[]} calls each a GET, or a POST with a body
 */
export function showCurl(holder, ...calls) {
  holder.replaceChildren(
    ...calls.map((call) => {
      const text = element("pre", {}, command(call));
      return element(
        "div",
        { className: "curl" },
        text,
        iconButton("copy", "Copy the curl command", () => copy(text)),
      );
    }),
  );
}
