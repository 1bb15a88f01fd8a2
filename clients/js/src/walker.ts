// Moves along a path, a stretch in each frame.
import type { Point, Schemas } from "./types.js";

/** It asks nothing of a server. */
export class Walker {
  /** What is left of its path, from the end back. */
  private way: { point: Point; link?: string | undefined }[] = [];

  /** Called when it has taken a link, which takes no time and ends that `advance`. */
  onLink?: (id: string, from: Point, to: Point) => void;

  constructor(private at: Point) {}

  /** Where it is. An axis that its path says nothing about stays as it was. */
  get position(): Point {
    return this.at;
  }

  /** Whether any of its path is left. */
  get isWalking(): boolean {
    return this.way.length > 0;
  }

  /** Heads for each of the points in turn, in place of any earlier path. With none, it stops. `links` are the path's. */
  follow(points: readonly Point[], links: readonly Schemas["TakenLink"][] = []): void {
    const byExit = new Map(links.map(({ id, at }) => [at + 1, id]));
    this.way = points.map((point, index) => ({ point, link: byExit.get(index) })).reverse();
  }

  /** Goes this far along its path, or to the end, and gives the new position. */
  advance(distance: number): Point {
    for (let next = this.way.at(-1); next && distance > 0; next = this.way.at(-1)) {
      const [from, to] = [
        { ...next.point, ...this.at },
        { ...this.at, ...next.point },
      ];
      if (next.link !== undefined) {
        this.at = to;
        this.way.pop();
        this.onLink?.(next.link, from, to);
        break;
      }
      const axes = (["x", "y", "z"] as const).filter((axis) => to[axis] !== undefined);
      const gap = (axis: keyof Point) => (to[axis] ?? 0) - (from[axis] ?? 0);
      const leg = Math.hypot(...axes.map(gap));
      if (leg > distance) {
        return (this.at = Object.fromEntries(
          axes.map((axis) => [axis, (from[axis] ?? 0) + (gap(axis) * distance) / leg]),
        ));
      }
      [this.at, distance] = [to, distance - leg];
      this.way.pop();
    }
    return this.at;
  }
}
