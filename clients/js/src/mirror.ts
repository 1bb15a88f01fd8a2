// A copy of one world, with the engine to answer for it.
import { forgive, readJson, target, type Call, type Reply } from "./call.js";
import { Engine, type EngineSource } from "./engine.js";
import { invalid } from "./error.js";
import { Follower } from "./follower.js";
import { Frame, type Dims, type PackedNearest, type PackedPaths, type PackedZones, type RayPoints } from "./frame.js";
import type { PackedCall } from "./packed.js";
import type { ContainsOptions, MoveOptions } from "./queries.js";
import type { Transport } from "./transport.js";
import type { OptionsOf, Packed, Point } from "./types.js";
import { Writes } from "./writes.js";

export interface MirrorOptions {
  /** In a quiet world, how many seconds pass between the server's words that nothing has changed. The default is 5. */
  heartbeat?: number;
  /** Where to get the engine, if `engine.wasm` is not beside the package's code. */
  engine?: EngineSource;
}

/** One or more whole commits, which a mirror has just applied. */
export interface MirrorChange {
  revision: number;
  /** The ids of the zones that are new or have changed. */
  put: string[];
  deleted: string[];
  /** Whether the server sent the whole world again, as after a restored backup. `put` is still only what differs. */
  reset: boolean;
}

/** For a mirror that has no server. */
export interface LocalOptions {
  /** The default is `default`. */
  world?: string;
  engine?: EngineSource;
}

/** What the engine says of an update. */
interface Applied extends MirrorChange {
  cursor: string;
  staleness: number;
}

/**
 * Answers every query with no round trip, and with the server's very answer or error.
 *
 * One that follows a server changes only between turns of the event loop, so all the queries of one frame see the same
 * commit, and it refuses writes. One that has no server changes only by its own writes.
 */
export class Mirror extends Writes<"sync"> {
  private follower: Follower | undefined;
  private latestRevision = 0;
  /** When it was last known to be up to date, by `performance.now()`. */
  private confirmedAt = -Infinity;
  private readonly frame: Frame;
  /** Known from the first question that needs it until the next change. */
  private plane: string | undefined;
  private readonly changeListeners = new Set<(change: MirrorChange) => void>();
  private readonly errorListeners = new Set<(error: Error) => void>();

  private constructor(
    readonly world: string,
    private readonly engine: Engine,
  ) {
    super();
    this.frame = new Frame(engine, () => (this.plane ??= this.listZones({ limit: 1 }).zones[0]?.plane ?? "xy"));
  }

  /** A mirror with no server and no zones yet, which takes writes. */
  static empty(options?: LocalOptions): Promise<Mirror> {
    return Mirror.fromExport('{"zones":[]}', options);
  }

  /** A mirror of one world of an export, or of any other file of definitions. It needs no server, and takes writes. */
  static async fromExport(
    file: string | Uint8Array,
    { world = "default", engine }: LocalOptions = {},
  ): Promise<Mirror> {
    if (typeof file !== "string" && !ArrayBuffer.isView(file)) throw invalid("file", "give the file's text or bytes");
    const mirror = new Mirror(world, await Engine.open(world, engine));
    mirror.noteRevision(readJson<Applied>({ body: mirror.engine.update("zk_load", file) }).revision);
    return mirror;
  }

  /** @internal */
  static async following(
    transport: Transport,
    world: string,
    { heartbeat = 5, engine }: MirrorOptions,
    signal?: AbortSignal,
  ): Promise<Mirror> {
    if (!(heartbeat > 0 && heartbeat <= 60)) throw invalid("heartbeat", "heartbeat must be above 0, and at most 60");
    const mirror = new Mirror(world, await Engine.open(world, engine));
    const apply = (reply: Uint8Array) => mirror.apply(reply);
    const fail = (error: Error) => {
      tell(mirror.errorListeners, error);
    };
    mirror.follower = new Follower(transport, { world, apply, fail }, heartbeat);
    await mirror.follower.start(signal);
    return mirror;
  }

  /** The store's revision, as of which it answers. */
  get revision(): number {
    return this.latestRevision;
  }

  /** The seconds since it was last known to be up to date. While all is well, that is less than `heartbeat`. */
  get staleness(): number {
    return (performance.now() - this.confirmedAt) / 1000;
  }

  /** Whether it follows a server, and its last request worked. */
  get isConnected(): boolean {
    return this.follower?.isConnected ?? false;
  }

  /** Calls `listener` after each change that comes from its server. It returns a function that stops that. */
  onChange(listener: (change: MirrorChange) => void): () => void {
    this.changeListeners.add(listener);
    return () => void this.changeListeners.delete(listener);
  }

  /** Calls `listener` whenever an attempt to follow the server fails. The mirror goes on answering, and trying. */
  onError(listener: (error: Error) => void): () => void {
    this.errorListeners.add(listener);
    return () => void this.errorListeners.delete(listener);
  }

  /** Resolves once the mirror has all that the server has now, and so every write that its client has made. */
  async refresh(): Promise<void> {
    await this.follower?.refresh();
  }

  /** Stops following, which lets a Node program end. It goes on answering from the zones that it has. */
  close(): void {
    this.follower?.close();
  }

  override contains(zone: string, point: Point, options?: ContainsOptions): boolean {
    if (options === undefined && typeof zone === "string" && (point as Point | undefined)) {
      const { x, y, z } = point;
      if (isAxis(x) && isAxis(y) && isAxis(z)) {
        const axes = (x === undefined ? 0 : 1) | (y === undefined ? 0 : 2) | (z === undefined ? 0 : 4);
        const answer = this.engine.contains(zone, x ?? 0, y ?? 0, z ?? 0, axes);
        if (answer !== undefined) return answer;
      }
    }
    return super.contains(zone, point, options);
  }

  /** As `locateEach`, with no object for each point. This is the call for a game's tick. */
  locatePacked(points: Packed, options: Pick<OptionsOf<"/locate">, "tag" | "limit"> & Dims = {}): PackedZones {
    return this.frame.locate(points, options);
  }

  /** As `nearestEach`, on plain numbers. */
  nearestPacked(zone: string, points: Packed, options: MoveOptions<"nearest"> & Dims = {}): PackedNearest {
    return this.frame.nearest(zone, points, options);
  }

  /**
   * As `raycastEach`, for steps that are each a start and then a goal. It gives each one's `fraction`: 1 for a clear
   * line of sight, and NaN for a start outside the zone. It also fills the arrays of `into`.
   */
  raycastPacked(
    zone: string,
    steps: Packed,
    options: MoveOptions<"raycast"> & Dims = {},
    into: RayPoints = {},
  ): Float64Array {
    return this.frame.raycast(zone, steps, options, into);
  }

  /** As `pathEach`, for trips that are each a start and then a goal. */
  pathPacked(zone: string, trips: Packed, options: MoveOptions<"path"> & Dims = {}): PackedPaths {
    return this.frame.paths("zk_path", zone, trips, options);
  }

  /** As `wanderEach`, on plain numbers. */
  wanderPacked(zone: string, starts: Packed, options: MoveOptions<"wander"> & Dims = {}): PackedPaths {
    return this.frame.paths("zk_wander", zone, starts, options);
  }

  protected ask<T>(build: () => Call, read: (reply: Reply) => T): T {
    const call = build();
    call.query = { ...call.query, world: this.world };
    let reply: Reply;
    try {
      reply = this.engine.answer(call.method, target(call), call.body, call.headers?.["If-Match"]);
    } catch (error) {
      return read(forgive(call, error));
    }
    const answer = read(reply);
    if (call.write) this.noteRevision(Number(reply.header("zonekeeper-revision")));
    return answer;
  }

  protected askPacked<T>(pack: () => PackedCall<T> | undefined, build: () => Call): T {
    const packedCall = pack();
    return packedCall ? this.ask(() => packedCall.call, packedCall.read) : this.json(build);
  }

  private apply(reply: Uint8Array): string {
    const body = this.engine.update("zk_apply", reply);
    const { cursor, revision, staleness, put, deleted, reset } = readJson<Applied>({ body });
    this.noteRevision(revision);
    this.confirmedAt = performance.now() - staleness * 1000;
    if (put.length > 0 || deleted.length > 0) tell(this.changeListeners, { revision, put, deleted, reset });
    return cursor;
  }

  private noteRevision(revision: number): void {
    [this.latestRevision, this.plane] = [revision, undefined];
  }
}

/** Whether the engine's quick test takes this value. Any other goes to the route, to be read or refused. */
function isAxis(value: unknown): boolean {
  return value === undefined || typeof value === "number";
}

/** A listener that throws is reported as any uncaught error is, and stops neither the mirror nor other listeners. */
function tell<T>(listeners: Set<(news: T) => void>, news: T): void {
  for (const listener of [...listeners]) {
    try {
      listener(news);
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
  }
}
