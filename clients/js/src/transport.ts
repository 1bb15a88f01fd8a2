// Sends calls: the key, timeouts, retries, and the revision that lets a client read its own writes.
import { target, type Call, type Reply } from "./call.js";
import { refusal, ZonekeeperError } from "./error.js";

export interface TransportOptions {
  /** A read key or a write key, if the server has any. */
  key?: string;
  /** How many seconds one attempt may take. The default, 35, outlasts the server's own limit. */
  timeout?: number;
  /** How often a call that is safe to repeat is tried again after a transient failure. The default is 3. */
  maxRetries?: number;
  /** The seconds before the first retry, when the server names none. It doubles each time. The default is 0.2. */
  retryDelay?: number;
  /** The most seconds before a retry. If `Retry-After` asks for more, the call fails at once. The default is 10. */
  maxRetryDelay?: number;
  /** Sends the requests, in place of the global `fetch`. */
  fetch?: typeof fetch;
}

export class Transport {
  /** The revision of the last write, which queries wait for. */
  revision = 0;
  private readonly address: string;

  constructor(
    address: string | URL,
    private readonly options: TransportOptions,
  ) {
    if (!/^https?:\/\//i.test(String(address))) throw new TypeError("the address must be like http://127.0.0.1:8080");
    const { origin, pathname } = new URL(address);
    this.address = origin + pathname.replace(/\/+$/, "");
  }

  /** Sends `call`, and again after a transient failure if that is safe. */
  async send(call: Call, signal?: AbortSignal): Promise<Reply> {
    const { maxRetries = 3, maxRetryDelay = 10 } = this.options;
    let mayHaveWritten = false;
    for (let retries = 0; ; retries++) {
      const known = this.revision;
      // A write is always made on the latest zones, and need not wait.
      const waits = call.write === undefined && known > 0;
      const headers = waits ? { ...call.headers, "Zonekeeper-Min-Revision": `${known}` } : call.headers;
      try {
        const reply = await this.attempt({ ...call, headers }, signal);
        if (call.write) this.noteWrite(reply, known);
        return reply;
      } catch (error) {
        if (!(error instanceof ZonekeeperError)) throw error;
        mayHaveWritten ||= call.write !== undefined && (error.status === 0 || error.status >= 500);
        error.mayHaveWritten = mayHaveWritten;
        const delay = error.retryAfter ?? this.backoff(retries, maxRetryDelay);
        if (!error.isTransient || call.write === "once" || retries >= maxRetries || delay > maxRetryDelay) {
          // A store that was wiped or restored may never reach that revision: fail once, and not for ever.
          if (error.code === "not_ready" && waits) this.lowerRevision(known, 0);
          throw error;
        }
        await sleep(delay, signal);
        signal?.throwIfAborted();
      }
    }
  }

  /** Sends `call` once. */
  async attempt(call: Call, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    const abandon = new AbortController();
    const abort = () => {
      abandon.abort(new Error("no reply came in time"));
    };
    const timer = setTimeout(abort, milliseconds((this.options.timeout ?? 35) + (call.wait ?? 0)));
    signal?.addEventListener("abort", abort);
    try {
      const response = await this.open(call, abandon.signal);
      const body = await this.reaching(response.arrayBuffer());
      return { body: new Uint8Array(body), header: (name) => response.headers.get(name) };
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Sends `call` once, with no timeout, and gives its successful response before the body is read. */
  async open(call: Call, signal?: AbortSignal): Promise<Response> {
    const { key, fetch: send = fetch } = this.options;
    const headers = key?.trim() ? { ...call.headers, Authorization: `Bearer ${key.trim()}` } : call.headers;
    const request = { method: call.method, headers, body: call.body as BodyInit | undefined, signal };
    const response = await this.reaching(send(this.address + target(call), request));
    if (response.ok) return response;
    const error = refusal(response.status, await this.reaching(response.text()));
    error.retryAfter = retryAfter(response.headers.get("retry-after"));
    throw error;
  }

  /** Makes an `unreachable` of any failure of the network. */
  async reaching<T>(exchange: Promise<T>): Promise<T> {
    try {
      return await exchange;
    } catch (cause) {
      const root: unknown = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
      const detail = `cannot reach zonekeeper at ${this.address}: ${root instanceof Error ? root.message : String(root)}`;
      throw new ZonekeeperError(0, "unreachable", detail, { cause });
    }
  }

  /** The seconds before a retry. Partly random, so that games that failed together do not return together. */
  backoff(retries: number, most: number): number {
    return Math.min((this.options.retryDelay ?? 0.2) * 2 ** retries, most) * (1 - Math.random() / 2);
  }

  private noteWrite(reply: Reply, knownBefore: number): void {
    const written = parseInt(reply.header("zonekeeper-revision") ?? "");
    // A write that began later can have a lower revision only if the store has started counting again.
    if (written < knownBefore) this.lowerRevision(knownBefore, written);
    else if (written > this.revision) this.revision = written;
  }

  private lowerRevision(from: number, to: number): void {
    if (this.revision === from) this.revision = to;
  }
}

/** Ends early if `signal` is aborted. */
export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds(seconds));
    signal?.addEventListener("abort", wake);
  });
}

/** A timer that is set for longer than this fires at once. */
function milliseconds(seconds: number): number {
  return Math.min(seconds * 1000, 2 ** 31 - 1);
}

/** The header is a number of seconds, or a date. */
function retryAfter(header: string | null): number | undefined {
  const seconds = /^\d+$/.test(header ?? "") ? Number(header) : (Date.parse(header ?? "") - Date.now()) / 1000;
  return isNaN(seconds) ? undefined : Math.max(seconds, 0);
}
