// The searchable list of the world's zones. Only the rows in sight exist as elements.
/** @import { Zone } from "../types.js" */
import { bringIntoView, fitChosen } from "./camera.js";
import { byId, counted, element, natural, offer } from "./dom.js";
import { isOnFloor } from "./floor.js";
import { ink, lineOf } from "./palette.js";
import { choose, state, update, watch } from "./state.js";
import { titleOf } from "./zone.js";

const ROW_PIXELS = matchMedia("(pointer: coarse)").matches ? 44 : 32;

const tagSelect = byId("tag", HTMLSelectElement);
const search = byId("search", HTMLInputElement);
const list = byId("list");
const rows = byId("rows");

/** The world's zones, by title. @type {Zone[]} */
let sorted = [];

/** The zones that did not change stay in order, which makes sorting after a small change quick. */
function sortZones() {
  const kept = sorted.filter((zone) => state.zones?.get(zone.id) === zone);
  sorted = [...new Set([...kept, ...(state.zones?.values() ?? [])])];
  sorted.sort((a, b) => natural.compare(titleOf(a), titleOf(b)));
}

/** Without accents or capitals. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Returns the test of whether a zone passes the search and the tag filter. */
function currentFilter() {
  const [text, tag] = [plain(search.value.trim()), tagSelect.value];
  const mentions = (/** @type {Zone} */ zone) =>
    [zone.id, titleOf(zone), ...zone.tags].some((word) => plain(word).includes(text));
  return (/** @type {Zone} */ zone) => (!tag || zone.tags.includes(tag)) && (!text || mentions(zone));
}

function clearFilter() {
  search.value = tagSelect.value = "";
  filter();
}

function filter() {
  const listed = sorted.filter(isOnFloor).filter(currentFilter());
  const part = listed.length < sorted.length ? `${listed.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = state.zones ? part + counted(sorted.length, "zone") : "Loading…";
  update({ listed });
}

/** @param {Zone} zone */
function goTo(zone) {
  choose(zone.id);
  bringIntoView(zone);
}

/**
 * @param {Zone} zone
 * @param {number} index
 */
function row(zone, index) {
  const swatch = element("i", {
    className: zone.link ? "swatch line" : zone.composed ? "swatch hollow" : "swatch",
  });
  swatch.style.color = zone.link ? ink().link : lineOf(zone.hue);
  // What the list knows of a composed zone's parts, and so of its warnings, may be out of date.
  const note = zone.composed ? "composed" : (zone.warnings.length ? "⚠ " : "") + zone.tags.join(", ");
  const made = element(
    "div",
    {
      id: `row-${index}`,
      role: "option",
      ariaSelected: String(zone.id === state.chosen),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(state.listed.length),
    },
    swatch,
    element("span", {}, titleOf(zone)),
    element("span", { className: "muted" }, note),
  );
  Object.assign(made.style, { top: `${index * ROW_PIXELS}px`, height: `${ROW_PIXELS}px` });
  return made;
}

const chosenIndex = () => state.listed.findIndex(({ id }) => id === state.chosen);

function showRows() {
  rows.style.height = `${state.listed.length * ROW_PIXELS}px`;
  const first = Math.floor(list.scrollTop / ROW_PIXELS);
  const inSight = state.listed.slice(first, first + Math.ceil(list.clientHeight / ROW_PIXELS) + 1);
  rows.replaceChildren(...inSight.map((zone, i) => row(zone, first + i)));
  list.setAttribute("aria-activedescendant", rows.querySelector("[aria-selected=true]")?.id ?? "");
}

function scrollToChosen() {
  const top = chosenIndex() * ROW_PIXELS;
  if (top >= 0)
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_PIXELS - list.clientHeight));
  showRows();
}

/** @param {KeyboardEvent} event */
function listKey(event) {
  const [at, last] = [chosenIndex(), state.listed.length - 1];
  const page = Math.floor(list.clientHeight / ROW_PIXELS);
  const to = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    PageDown: at + page,
    PageUp: at - page,
    Home: 0,
    End: last,
  }[event.key];
  if (event.key === "Enter") fitChosen();
  if (to === undefined || last < 0) return;
  event.preventDefault();
  goTo(state.listed[Math.min(Math.max(to, 0), last)]);
}

export function startSidebar() {
  watch(["world"], clearFilter);
  watch(["floor"], filter);
  watch(["zones"], () => {
    sortZones();
    offer(
      tagSelect,
      ["", ...[...new Set(sorted.flatMap(({ tags }) => tags))].sort(natural.compare)],
      tagSelect.value,
    );
    filter();
  });
  watch(["listed"], showRows);
  watch(["chosen"], () => {
    // Such as a zone that was drawn during a search.
    const zone = state.zones?.get(state.chosen ?? "");
    if (zone && !currentFilter()(zone)) clearFilter();
    scrollToChosen();
  });

  tagSelect.onchange = search.oninput = filter;
  search.onkeydown = (event) => {
    if ((event.key !== "Enter" && event.key !== "ArrowDown") || !state.listed.length) return;
    event.preventDefault();
    list.focus();
    goTo(state.listed[0]);
  };
  list.onscroll = showRows;
  list.onkeydown = listKey;
  // On the press, and by position: a row may be replaced by a live change before the button comes up.
  rows.onmousedown = (event) => {
    const zone = state.listed[Math.floor((event.clientY - rows.getBoundingClientRect().top) / ROW_PIXELS)];
    event.preventDefault();
    list.focus();
    if (zone) goTo(zone);
    if (event.detail === 2) fitChosen();
  };
  new ResizeObserver(showRows).observe(list);
}
