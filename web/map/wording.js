// The server's words name flags and JSON fields. On the map they name its own controls.

/** @type {[RegExp, (match: string, part: string) => string][]} */
const PHRASES = [
  [/, and the server opens no file .*? import FILE/g, () => "; drop that file with it, or their folder"],
  [/--tile-layer ".*" imports/g, () => "ticking it under Tile layers imports"],
  [/(?:give )?--not-solid( ".*")?/g, (_, mark = "") => `“Open”${mark && ` for${mark}`} under What blocks`],
  [/--solid says what blocks/g, () => "choose them under What blocks"],
  [/(give )?--solid/g, (_, give) => `${give ? "choose " : ""}“Blocks” under What blocks`],
  [/--point-radius/g, () => "“Radius of points”"],
  [/--plane/g, () => "the plane"],
  [/, with --world/g, () => " into a world of its own"],
  [/say so with same_file=true \(--same-file\)/g, () => "tick “It is the same file”"],
  [/a prefix, a source or a world/g, () => "a prefix or a world"],
  [/\bcompose\[(\d+)\](?:\.\w+)?/g, (_, index) => `step ${Number(index) + 1}`],
  [/\bholes\[(\d+)\]/g, (_, index) => `hole ${Number(index) + 1}`],
  [/\bpaths\[(\d+)\]/g, (_, index) => `ring ${Number(index) + 1}`],
];

/** @param {string} text */
export const inMapWords = (text) =>
  PHRASES.reduce((said, [phrase, words]) => said.replace(phrase, words), text);
