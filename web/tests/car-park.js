// A car park as a mesh in the xz plane: decks of 60 by 40 with pillars, 4 apart, and a ramp from each to the next.
const [WIDTH, DEPTH, CELL, STOREY] = [60, 40, 4, 4];

export function carPark(decks) {
  const [vertices, triangles] = [[], []];
  function addCell(x, z, heightAt) {
    triangles.push(...[0, 1, 2, 0, 2, 3].map((corner) => vertices.length + corner));
    for (const [dx, dz] of [
      [0, 0],
      [CELL, 0],
      [CELL, CELL],
      [0, CELL],
    ])
      vertices.push([x + dx, heightAt(x + dx), z + dz]);
  }
  for (let deck = 0; deck < decks; deck++) {
    for (let x = 0; x < WIDTH; x += CELL) {
      for (let z = 0; z < DEPTH; z += CELL)
        if (x % 12 !== 8 || z % 12 !== 8) addCell(x, z, () => deck * STOREY);
      // Beside the decks: a landing at x = 16, a ramp from 20 to 40, and a landing at the next deck's height.
      const rise = (at) => STOREY * (deck + Math.min(Math.max((at - 20) / 20, 0), 1));
      if (deck < decks - 1 && x >= 16 && x <= 40) addCell(x, -2 * CELL, rise);
      if (deck < decks - 1 && (x === 16 || x === 40)) addCell(x, -CELL, rise);
    }
  }
  return { id: "park", plane: "xz", mesh: { vertices, triangles } };
}
