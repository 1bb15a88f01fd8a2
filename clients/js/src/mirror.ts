// A copy of one world, with the engine to answer for it.
import { queryString, readJson, target, type Call, type Reply } from "./call.js";
import { Engine, type EngineSource } from "./engine.js";
import { invalid } from "./error.js";
import { Follower } from "./follower.js";
import type { PackedCall } from "./packed.js";
import { packed, Queries, type ContainsOptions } from "./queries.js";
import type { Transport } from "./transport.js";
import type { OptionsOf, Packed, Point } from "./types.js";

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

/** The zones of point `i` are those of `zones` from `starts[i]` up to, and not including, `starts[i + 1]`. */
export interface PackedZones {
  starts: Uint32Array;
  zones: string[];
}

/** What the engine says of an update. It knows each zone by a number, its slot. */
interface Applied extends Omit<MirrorChange, "put"> {
  cursor: string;
  staleness: number;
  put: [id: string, slot: number][];
}

/**
 * Answers every query with no round trip, and with the server's very answer or error.
 *
 * It changes only between turns of the event loop, so all the queries of one frame see the same commit.
 */
export class Mirror extends Queries<"sync"> {
  private follower: Follower | undefined;
  private latestRevision = 0;
  /** When it was last known to be up to date, by `performance.now()`. */
  private confirmedAt = -Infinity;
  private readonly slotOfId = new Map<string, number>();
  private readonly idOfSlot: string[] = [];
  private readonly changeListeners = new Set<(change: MirrorChange) => void>();
  private readonly errorListeners = new Set<(error: Error) => void>();

  private constructor(
    readonly world: string,
    private readonly engine: Engine,
  ) {
    super();
  }

  /** A mirror of one world of an export, or of any other file of definitions. It needs no server, and never changes. */
  static async fromExport(
    file: string | Uint8Array,
    { world = "default", engine }: { world?: string; engine?: EngineSource } = {},
  ): Promise<Mirror> {
    if (typeof file !== "string" && !ArrayBuffer.isView(file)) throw invalid("file", "give the file's text or bytes");
    const mirror = new Mirror(world, await Engine.open(world, engine));
    mirror.note(readJson({ body: mirror.engine.call("load", [file]) }));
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

  /** Calls `listener` after each change. It returns a function that stops that. */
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
    const slot = this.slotOfId.get(zone);
    if (slot !== undefined && options === undefined && (point as Point | undefined)) {
      const { x, y, z } = point;
      if (isAxis(x) && isAxis(y) && isAxis(z)) {
        const answer = this.engine.contains(slot, x ?? NaN, y ?? NaN, z ?? NaN);
        if (answer < 2) return answer === 1;
      }
    }
    return super.contains(zone, point, options);
  }

  /** As `locateEach`, with no object for each point. This is the call for a game's tick. */
  locatePacked(
    points: Packed,
    options: Pick<OptionsOf<"/locate">, "tag" | "limit"> & { dims?: 2 | 3 } = {},
  ): PackedZones {
    const precision = packed("points", points) instanceof Float32Array ? "f32" : "f64";
    const query = queryString({ ...options, format: "binary", precision });
    const answer = this.engine.call("locate", [`${query}\n`, bytesOf(points)]);
    const numbers = new Uint32Array(answer.slice().buffer);
    const starts = numbers.subarray(0, points.length / (options.dims ?? 2) + 1);
    const zones = new Array<string>(numbers.length - starts.length);
    for (let index = 0; index < zones.length; index++) {
      zones[index] = this.idOfSlot[numbers[starts.length + index] ?? 0] ?? "";
    }
    return { starts, zones };
  }

  /**
   * As `raycastEach`, for steps that are each a start and then a goal. It gives each one's `fraction`: 1 for a clear
   * line of sight, and NaN for a start outside the zone.
   */
  raycastPacked(
    zone: string,
    steps: Packed,
    options?: Pick<OptionsOf<"/zones/{id}/raycast">, "margin" | "exclude" | "exclude_tag" | "snap"> & { dims?: 2 | 3 },
  ): Float64Array {
    const doubles = packed("steps", steps) instanceof Float32Array ? Float64Array.from(steps) : steps;
    const query = queryString({ ...options, id: zone, world: this.world });
    const answer = this.engine.call("raycast", [`${query}\n`, bytesOf(doubles)]);
    return new Float64Array(answer.slice().buffer);
  }

  protected ask<T>(build: () => Call, read: (reply: Reply) => T): T {
    const call = build();
    call.query = { ...call.query, world: this.world };
    return read(this.engine.answer(call.method, target(call), call.body));
  }

  protected askPacked<T>(pack: () => PackedCall<T> | undefined, build: () => Call): T {
    const packedCall = pack();
    return packedCall ? this.ask(() => packedCall.call, packedCall.read) : this.json(build);
  }

  private apply(reply: Uint8Array): string {
    const applied = readJson<Applied>({ body: this.engine.call("apply", [reply]) });
    const { cursor, revision, staleness, put, deleted, reset } = applied;
    this.note(applied);
    this.confirmedAt = performance.now() - staleness * 1000;
    if (put.length > 0 || deleted.length > 0) {
      tell(this.changeListeners, { revision, put: put.map(([id]) => id), deleted, reset });
    }
    return cursor;
  }

  private note({ revision, put, deleted }: Applied): void {
    this.latestRevision = revision;
    for (const id of deleted) this.slotOfId.delete(id);
    for (const [id, slot] of put) {
      this.slotOfId.set(id, slot);
      this.idOfSlot[slot] = id;
    }
  }
}

function bytesOf(numbers: Packed): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** Whether the engine's quick test takes this value. Any other goes to the route, to be read or refused. */
function isAxis(value: unknown): boolean {
  return value === undefined || (typeof value === "number" && !isNaN(value));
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
