// Line icons on a 16-unit grid, and the buttons that carry them.
import { element } from "./dom.js";

const STROKES = {
  select: "M3 2l10 5.5-4.3 1.3L7 13.5z",
  edit: "M1.5 11.5h3v3h-3zM11.5 9.5h3v3h-3zM5.5 1.5h3v3h-3zM3.5 11.5l3-7M8 4.5l4 5M4.5 13l7-1.5",
  draw: "M2 6l6-4 6 4-2 8H4z",
  hole: "M2 6l6-4 6 4-2 8H4zM6 7h4l-.5 3.5h-3z",
  probe: "M8 1v3M8 12v3M1 8h3M12 8h3M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9",
  path: "M3 11.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3L5 6l6 4 2-5.5a1.5 1.5 0 100-3 1.5 1.5 0 000 3",
  compose: "M2 2h8v8H2zM6 6h8v8H6z",
  link: "M3 10.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3C3 2 13 2 13 11M10.5 9l2.5 3 2-3.2",
  folder: "M2 4h4.5l1.5 1.5h6V13H2z",
  up: "M8 13V3M4 7l4-4 4 4",
  cross: "M4 4l8 8M12 4l-8 8",
  bin: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  play: "M4 2.5l9 5.5-9 5.5z",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  flip: "M8 2v12M5 5l3-3 3 3M5 11l3 3 3-3",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
};

/**
 * @param {keyof typeof STROKES} icon
 * @param {string} name what the button is called
 * @param {() => void} action
 * @param {{ labelled?: boolean, shortcut?: string }} [options]
 */
export function iconButton(icon, name, action, { labelled, shortcut } = {}) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", STROKES[icon]);
  const title = shortcut ? `${name} (${shortcut})` : name;
  const button = element("button", { type: "button", ariaLabel: name, title, onclick: action }, svg);
  if (labelled) button.append(element("span", {}, name));
  return button;
}
