// A proxy in front of the server that delays, drops and fails replies on demand.
// With $PAGES_FROM_DISK set it serves the pages from `web/`, so a change to them needs no new binary.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import { text } from "node:stream/consumers";
import { inRepository } from "./server.js";

const TYPES = { html: "text/html", css: "text/css", js: "text/javascript", svg: "image/svg+xml" };

async function serveFromDisk(upstream, path, response) {
  const file = { "/": "/map/index.html", "/docs": "/docs/index.html" }[path] ?? path;
  if (!process.env.PAGES_FROM_DISK || !/^\/(map|docs)\/[\w-]+\.(html|css|js|svg)$/.test(file)) return false;
  const page = await fetch(upstream.url, { method: "HEAD" });
  response.writeHead(200, {
    "content-type": `${TYPES[file.split(".").pop()]}; charset=utf-8`,
    "content-security-policy": page.headers.get("content-security-policy"),
  });
  response.end(await readFile(inRepository(`web${file}`)));
  return true;
}

/** Resolves to the server's reply, not yet read. */
function pass(upstream, request) {
  return new Promise((replied, failed) => {
    const { method, headers, url } = request;
    request.pipe(forward(upstream.url + url, { method, headers, agent: false }, replied).on("error", failed));
  });
}

export async function startProxy(server) {
  const faults = new Set();
  const streams = new Set();
  const proxy = {
    /** Chooses the server for a request, given as "GET /zones?…". */
    route: () => server,
    /** Every request so far, in the same form. */
    requests: [],
    /** Requests that match wait, unsent, until the fault ends. */
    hold: (pattern) => addFault(pattern, "hold"),
    /** Requests that match are carried out, but their replies wait. */
    holdReply: (pattern) => addFault(pattern, "holdReply"),
    /** Requests that match get a 502, and never reach the server. */
    fail: (pattern) => addFault(pattern, "fail"),
    /** Requests that match are carried out, and then get a 502. */
    failReply: (pattern) => addFault(pattern, "failReply"),
    /** Requests that match are carried out, and then their connection is cut. */
    dropReply: (pattern) => addFault(pattern, "dropReply"),
    /** The event streams that are open stay open, and say no more. */
    stallStreams: () => streams.forEach(({ reply, response }) => reply.unpipe(response)),
    cutStreams: () => streams.forEach(({ response }) => response.destroy()),
  };

  /** Returns `met`, which resolves once the fault has struck, and `end`. */
  function addFault(pattern, kind) {
    const fault = { pattern, kind };
    fault.met = new Promise((resolve) => (fault.strike = resolve));
    fault.ended = new Promise((resolve) => (fault.end = () => resolve(faults.delete(fault))));
    faults.add(fault);
    return fault;
  }

  async function handle(request, response) {
    const line = `${request.method} ${request.url}`;
    const upstream = proxy.route(line);
    if (await serveFromDisk(upstream, request.url, response)) return;
    proxy.requests.push(line);
    const { kind, strike, ended } = [...faults].find(({ pattern }) => pattern.test(line)) ?? {};
    if (kind === "hold" || kind === "fail") strike();
    if (kind === "fail") return response.writeHead(502).end("<h1>Bad Gateway</h1>");
    if (kind === "hold") await ended;

    const reply = await pass(upstream, request);
    reply.on("error", () => response.destroy());
    if (kind === "failReply" || kind === "dropReply") await text(reply);
    strike?.();
    if (kind === "failReply") return response.writeHead(502).end();
    if (kind === "dropReply") return response.destroy();
    if (kind === "holdReply") await ended;
    const stream = { reply, response };
    if (request.url.startsWith("/events")) streams.add(stream);
    response.on("close", () => {
      streams.delete(stream);
      reply.destroy();
    });
    delete reply.headers.connection;
    reply.pipe(response.writeHead(reply.statusCode, reply.headers));
  }

  const listener = createServer((request, response) =>
    handle(request, response).catch(() => response.destroy()),
  );
  await once(listener.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${listener.address().port}`;
  proxy.stop = () => listener.close().closeAllConnections();
  return proxy;
}
