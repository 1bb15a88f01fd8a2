// Keeps one request to GET /changes open, and hands each reply to a mirror.
import type { Call } from "./call.js";
import { get } from "./queries.js";
import { sleep, type Transport } from "./transport.js";

/** The most seconds between attempts while the server is away. */
const MAX_PAUSE = 2;

/** What a follower needs of its mirror. */
export interface Subject {
  readonly world: string;
  /** Applies a reply, and gives its cursor. */
  apply(reply: Uint8Array): string;
  fail(error: Error): void;
}

interface Refresh {
  resolve(): void;
  reject(error: unknown): void;
}

export class Follower {
  private cursor: string | undefined;
  private failures = 0;
  private refreshes: Refresh[] = [];
  private readonly closing = new AbortController();
  /** Ends the present wait: for a change, or before a retry. */
  private interruption = new AbortController();

  constructor(
    private readonly transport: Transport,
    private readonly subject: Subject,
    private readonly heartbeat: number,
  ) {}

  get isConnected(): boolean {
    return this.failures === 0 && !this.isClosed();
  }

  /** Loads the whole world, and then follows it. */
  async start(signal?: AbortSignal): Promise<void> {
    await this.catchUp(signal);
    void this.follow();
  }

  refresh(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.closing.signal.throwIfAborted();
      this.refreshes.push({ resolve, reject });
      this.interruption.abort();
    });
  }

  close(): void {
    this.closing.abort(new Error("the mirror is closed"));
    this.interruption.abort();
    for (const refresh of this.refreshes.splice(0)) refresh.reject(this.closing.signal.reason);
  }

  private isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  private async follow(): Promise<void> {
    while (!this.isClosed()) {
      const refreshes = this.refreshes.splice(0);
      const { signal } = (this.interruption = new AbortController());
      try {
        await (refreshes.length > 0 ? this.catchUp(this.closing.signal) : this.waitForChange(signal));
        for (const refresh of refreshes) refresh.resolve();
      } catch (error) {
        for (const refresh of refreshes) refresh.reject(error);
        if (error === signal.reason || this.isClosed()) continue;
        this.failures++;
        this.subject.fail(error as Error);
        await sleep(this.transport.backoff(this.failures - 1, MAX_PAUSE), signal);
      }
    }
  }

  /** Asks as any query does: with retries, and of a replica that has the client's own writes. */
  private async catchUp(signal?: AbortSignal): Promise<void> {
    this.take((await this.transport.send(this.request(0), signal)).body);
  }

  private async waitForChange(signal: AbortSignal): Promise<void> {
    // After a failure it does not wait, so that the mirror learns at once that the server is back.
    const wait = this.failures > 0 ? 0 : this.heartbeat;
    const [cursor, sent] = [this.cursor, performance.now()];
    this.take((await this.transport.attempt(this.request(wait), signal)).body);
    // A server that is stopping answers at once with nothing. Asking again at once would spin.
    const isEarly = this.cursor === cursor && performance.now() - sent < (wait * 1000) / 2;
    if (isEarly) await sleep(this.transport.backoff(0, MAX_PAUSE), signal);
  }

  private take(reply: Uint8Array): void {
    this.closing.signal.throwIfAborted();
    const failures = this.failures;
    // A listener that is told of this change must find the mirror connected.
    this.failures = 0;
    try {
      this.cursor = this.subject.apply(reply);
    } catch (error) {
      this.failures = failures;
      throw error;
    }
  }

  private request(wait: number): Call {
    return { ...get("/changes", { world: this.subject.world, after: this.cursor, wait }), wait };
  }
}
