// Reading what was typed, and refusing it beside its field.
import { element } from "./dom.js";
import { messageOf } from "./notice.js";
import { state } from "./state.js";

/**
 * @param {HTMLElement} input
 * @param {string} message empty to take the last one away
 */
export function showError(input, message) {
  const id = `${input.id}-error`;
  const note = document.getElementById(id) ?? element("small", { id, className: "error", role: "alert" });
  // Under a row of narrow fields the words have the row's whole width.
  if (!note.isConnected) (input.closest(".fields") ?? input.parentElement)?.append(note);
  if (note.textContent !== message) note.textContent = message;
  input.ariaInvalid = String(Boolean(message));
  input.setAttribute("aria-describedby", id);
}

/**
 * A number, or undefined for an empty field. Throws words for the user.
 * @param {string} text
 */
export function readNumber(text) {
  if (!text.trim()) return undefined;
  const value = Number(text.replace("−", "-"));
  if (!Number.isFinite(value)) throw new Error("Use a number, such as 2.5.");
  return value;
}

/**
 * A length, or undefined for none.
 * @param {string} text
 */
export function readLength(text) {
  const value = readNumber(text);
  if (value !== undefined && value < 0) throw new Error("Use a number that is not negative.");
  return value || undefined;
}

/**
 * A field's length, or null if it is refused.
 * @param {HTMLInputElement} input
 */
export function lengthIn(input) {
  try {
    showError(input, "");
    return readLength(input.value);
  } catch (error) {
    showError(input, messageOf(error));
    return null;
  }
}

const NOT_IN_AN_ID = /[^\p{Alphabetic}\p{N}\p{M}_.:-]+/gu;
const LONGEST_ID = 128;

/**
 * An id for a name: `Boss room (north)` gives `Boss-room-north`.
 * @param {string} name
 */
export const idFromName = (name) =>
  [...name.split(NOT_IN_AN_ID).filter(Boolean).join("-")].slice(0, LONGEST_ID).join("");

/**
 * A zone's id or a world's name. It is checked here because it goes into a path, which dots alone would change.
 * @param {string} text
 */
export function readId(text) {
  const id = text.trim();
  if (id !== idFromName(id) || /^\.*$/.test(id))
    throw new Error(`Use 1 to ${LONGEST_ID} letters, digits or _ - . : and no spaces.`);
  return id;
}

/**
 * An id that no zone of the open world has.
 * @param {string} text
 */
export function readFreeId(text) {
  const id = readId(text);
  if (state.zones?.has(id)) throw new Error(`Another zone has the id "${id}".`);
  return id;
}

/**
 * Commas part the tags, so one that holds a comma or a quote is written as a JSON string.
 * @param {string[]} list
 */
export const writeTags = (list) =>
  list.map((tag) => (/[,"]|^\s|\s$|\p{Cc}/u.test(tag) ? JSON.stringify(tag) : tag)).join(", ");

/** @param {string} text */
export function readTags(text) {
  const words = (text.match(/"(?:[^"\\]|\\.)*"|[^,\s][^,]*/g) ?? []).map((word) => {
    try {
      return word.startsWith('"') ? String(JSON.parse(word)) : word.trim();
    } catch {
      return word.trim();
    }
  });
  return [...new Set(words)];
}

/**
 * The same text if it is a JSON object, or undefined for an empty field.
 * @param {string} text
 * @param {string} example
 */
export function readObjectText(text, example) {
  if (!text.trim()) return undefined;
  const advice = `Use a JSON object, such as ${example}.`;
  try {
    JSON.parse(text);
  } catch (cause) {
    throw new Error(`${advice} ${messageOf(cause)}`, { cause });
  }
  if (!text.trim().startsWith("{")) throw new Error(advice);
  return text;
}
