// Animals seen from above, made of ellipses so that they need no font or image.
/** @import { Vec } from "../types.js" */

/**
 * An ellipse on an animal that is 20 units long and faces along x. One that is off the spine is drawn on both sides.
 * @typedef {[colour: string, x: number, y: number, length: number, width: number]} Part
 */

/**
 * @param {string} coat
 * @param {string} nose
 * @returns {Part[]}
 */
const hoofed = (coat, nose) => [
  [coat, -9, 0, 2.5, 0.7],
  [coat, -1, 0, 7.5, 4.4],
  [coat, 6, 3, 1, 1.7],
  [nose, 9.6, 0, 1.6, 1.8],
  [coat, 7, 0, 2.9, 2.5],
];

/** @type {Map<string, Part[]>} */
const SPECIES = new Map([
  [
    "sheep",
    [
      ["#fbf8f0", -5, 2, 3.2, 3],
      ["#fbf8f0", -1, 2.8, 3.2, 3],
      ["#fbf8f0", 2.6, 2, 3, 3],
      ["#fbf8f0", -1.5, 0, 7, 4],
      ["#4a4441", 6, 2.9, 1, 1.7],
      ["#4a4441", 7, 0, 3, 2.2],
    ],
  ],
  [
    "pig",
    [
      ["#e58a98", -9, 0, 1.4, 0.9],
      ["#f7b6bf", -1.5, 0, 7, 5],
      ["#e58a98", 9, 0, 1.4, 1.8],
      ["#f7b6bf", 5.5, 0, 3.3, 3.4],
      ["#e58a98", 4.8, 3.2, 1.6, 1.2],
    ],
  ],
  [
    "duck",
    [
      ["#ffd84d", -6, 0, 2.4, 1.6],
      ["#ffd84d", -1, 0, 5.2, 3.9],
      ["#eebb22", -1.8, 2.6, 3.2, 1.2],
      ["#f07f1f", 7.4, 0, 2, 1.3],
      ["#ffe480", 4.2, 0, 2.5, 2.4],
    ],
  ],
  [
    "chicken",
    [
      ["#7a3f1d", -5.6, 0, 2.4, 2],
      ["#d98a45", -0.8, 0, 4.6, 3.6],
      ["#b4652a", -1.4, 2.5, 3, 1.1],
      ["#ffcf3f", 6.4, 0, 1.4, 0.8],
      ["#f3c891", 3.8, 0, 2.1, 2],
      ["#e03131", 4, 0, 1.6, 0.7],
    ],
  ],
  [
    "cat",
    [
      ["#6f7787", -8, 0, 4, 0.9],
      ["#8f98a8", -0.5, 0, 5.6, 3],
      ["#6f7787", -2.5, 0, 0.6, 2.6],
      ["#6f7787", 0, 0, 0.6, 2.8],
      ["#6f7787", 5.4, 2.6, 1.1, 1.3],
      ["#a8b0be", 6, 0, 2.6, 2.6],
    ],
  ],
  ["cow", [...hoofed("#fbf8f0", "#f2a9b4"), ["#3a3634", -4, 0, 2.2, 2.8], ["#3a3634", 1.4, 2.4, 2, 1.4]]],
]);
const ANY_OTHER = hoofed("#b07d52", "#5d4027");

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Part} part
 */
function tracePart(pen, [, x, y, length, width]) {
  pen.beginPath();
  for (const side of y ? [y, -y] : [0]) {
    pen.moveTo(x + length, side);
    pen.ellipse(x, side, length, width, 0, 0, 2 * Math.PI);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} species
 * @param {Vec} pixel
 * @param {number} heading radians, on the screen
 * @param {number} length pixels
 */
export function paintAnimal(pen, species, pixel, heading, length) {
  const parts = SPECIES.get(species) ?? ANY_OTHER;
  pen.save();
  pen.translate(...pixel);
  pen.rotate(heading);
  pen.scale(length / 20, length / 20);
  // Every outline goes under every fill, which leaves one line around the whole animal.
  Object.assign(pen, { strokeStyle: "#3b3632", lineWidth: 1.2 });
  for (const part of parts) {
    tracePart(pen, part);
    pen.stroke();
  }
  for (const part of parts) {
    tracePart(pen, part);
    pen.fillStyle = part[0];
    pen.fill();
  }
  pen.restore();
}
