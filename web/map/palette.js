// The colours of what is drawn on the canvases, in light and in dark.

export const darkMode = matchMedia("(prefers-color-scheme: dark)");

const LIGHT = {
  paper: "#f5f6f8",
  grid: "#e6e9ee",
  axis: "#cdd3dc",
  text: "#1a1f29",
  muted: "#77808f",
  accent: "#2360d8",
  mark: "#d6336c",
  mesh: "#1a1f2944",
  edge: "#3d4a5c",
  link: "#8a3ffc",
};
const DARK = {
  paper: "#101217",
  grid: "#1b1f27",
  axis: "#303642",
  text: "#e6e9ef",
  muted: "#7d8797",
  accent: "#7aa7ff",
  mark: "#ff8fb3",
  mesh: "#e6e9ef44",
  edge: "#aeb9c9",
  link: "#c6a4ff",
};

let dark = darkMode.matches;
darkMode.addEventListener("change", () => (dark = darkMode.matches));

export const ink = () => (dark ? DARK : LIGHT);

export const FONT = 'Inter, system-ui, "Segoe UI", sans-serif';

/** Tags whose colour people expect. */
const TAG_HUES = new Map([
  ["water", 205],
  ["land", 78],
  ["ground", 78],
  ["grass", 118],
  ["trees", 160],
  ["forest", 160],
  ["fenced", 34],
  ["building", 6],
  ["lava", 14],
  ["danger", 352],
]);
const OTHER_HUES = [262, 190, 28, 330, 140, 48, 222, 292, 168, 4];

/**
 * Zones with the same last tag share a hue; one without tags has its own.
 * @param {{ id: string, tags: string[] }} zone
 */
export function hueOf({ id, tags }) {
  const text = tags.at(-1) ?? id;
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) >>> 0;
  return TAG_HUES.get(text) ?? OTHER_HUES[hash % OTHER_HUES.length];
}

/** @param {number} hue */
export const fillOf = (hue) => (dark ? `hsl(${hue} 30% 22% / 0.75)` : `hsl(${hue} 60% 82% / 0.75)`);

/** @param {number} hue */
export const lineOf = (hue) => (dark ? `hsl(${hue} 42% 52%)` : `hsl(${hue} 46% 42%)`);

/**
 * The ground's colour, from blue through green to sand.
 * @param {number} share of the way from the lowest ground to the highest
 */
export const shadeOf = (share) =>
  `hsl(${215 - 180 * share} ${dark ? 34 : 48}% ${dark ? 22 + 20 * share : 66 + 17 * share}%)`;
