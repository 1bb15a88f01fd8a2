// Works on JSON as text. Parsing it would round long numbers, and sort the keys that look like numbers.

/** A string, a mark of punctuation, or any other value. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\]:,]|[^\s"{}[\]:,]+/g;

/**
 * The text of one member of an object.
 * @param {string} json
 * @param {string} name
 */
export function memberText(json, name) {
  let depth = 0;
  let previous = "";
  /** @type {number | undefined} */
  let start;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (depth === 1 && start !== undefined && (token === "," || token === "}"))
      return json.slice(start, index);
    if (depth === 1 && token === ":" && previous === JSON.stringify(name)) start = index + 1;
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    previous = token;
  }
  return undefined;
}

/**
 * Lays JSON out with a line for each member.
 * @param {string} json
 */
export function indented(json) {
  let depth = 0;
  let wasOpening = false;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  const tokens = [...json.matchAll(TOKEN)].map(([token]) => {
    const isClosing = token === "}" || token === "]";
    if (isClosing) depth--;
    // An empty object or list stays on one line.
    const before = wasOpening !== isClosing ? newLine() : "";
    wasOpening = token === "{" || token === "[";
    if (wasOpening) depth++;
    return before + token + (token === "," ? newLine() : token === ":" ? " " : "");
  });
  return tokens.join("");
}
