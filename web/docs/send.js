// Sends a request, and shows it as a curl command with its reply.

import { make } from "./text.js";

/** @typedef {{ method: string, url: URL, headers: Record<string, string>, body?: string, key: string }} Call */

/** Reading stops here, so that a million points do not freeze the page. */
const MAX_SHOWN = 100_000;

/**
 * @param {Call} call
 * @returns {string}
 */
function curl({ method, url, headers, body, key }) {
  const quote = (/** @type {string} */ text) => `'${text.replaceAll("'", "'\\''")}'`;
  return [
    method === "GET" ? "curl" : `curl -X ${method}`,
    quote(url.href),
    ...(key ? ['-H "Authorization: Bearer $ZONEKEEPER_KEY"'] : []),
    ...Object.entries(headers).map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`),
    ...(body ? [`--data-binary ${quote(body)}`] : []),
  ].join(" ");
}

/**
 * Shows a body as it arrives, so that an event stream can be watched.
 * @param {Response} reply
 * @param {HTMLElement} output
 */
async function show(reply, output) {
  const isBinary = reply.headers.get("content-type") === "application/octet-stream";
  const decoder = new TextDecoder();
  const reader = reply.body?.getReader();
  for (let shown = 0; reader;) {
    const { value } = await reader.read();
    if (!value) return;
    const bytes = value.subarray(0, MAX_SHOWN - shown);
    const hex = () => Array.from(bytes, (byte) => `${byte.toString(16).padStart(2, "0")} `).join("");
    output.append(isBinary ? hex() : decoder.decode(bytes, { stream: true }));
    shown += bytes.length;
    if (bytes.length < value.length) {
      output.append("\n… cut short");
      return reader.cancel();
    }
  }
}

/**
 * Sends a call, in place of any that `result` still shows. While it runs, a button stops it.
 * @param {Call} call
 * @param {HTMLElement} result
 */
export async function send(call, result) {
  result.querySelector("button")?.click();
  const stopping = new AbortController();
  const stop = make("button", { type: "button", onclick: () => stopping.abort() }, "Stop");
  const status = make("span", { role: "status" }, "Waiting…");
  result.replaceChildren(make("pre", {}, curl(call)), make("p", {}, status, " ", stop));

  /** @param {string} text */
  const fail = (text) => Object.assign(status, { textContent: text, className: "failed" });
  const headers = call.key ? { ...call.headers, Authorization: `Bearer ${call.key}` } : call.headers;
  const unsendable = Object.entries(headers).find(([, value]) => /[^ -~]/.test(value))?.[0];
  /** @type {Response | undefined} */
  let reply;
  try {
    if (unsendable)
      return void fail(
        `${unsendable === "Authorization" ? "A key" : unsendable} can hold only ASCII characters.`,
      );
    reply = await fetch(call.url, {
      method: call.method,
      headers,
      body: call.body ?? null,
      signal: stopping.signal,
    });
    status.textContent = `${reply.status} ${reply.statusText}`;
    status.classList.toggle("failed", !reply.ok);
    const output = make("pre", { className: "reply", tabIndex: 0 });
    const lines = [...reply.headers].map(([name, value]) => `${name}: ${value}\n`);
    output.append(make("small", {}, ...lines), "\n");
    result.append(output);
    await show(reply, output);
  } catch {
    if (stopping.signal.aborted) status.textContent = "Stopped.";
    else fail(reply ? "The connection was lost before the reply ended." : "The server cannot be reached.");
  } finally {
    stop.remove();
  }
}
