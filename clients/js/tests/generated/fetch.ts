import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

// The second type argument chooses JSON on the routes that can also answer in CSV or in binary.
const client = createClient<paths, `application/${string}json`>({ baseUrl: process.argv[2] });
const params = { path: { id: "yard" } };

const geometry = {
  type: "Polygon",
  coordinates: [
    [
      [0, 0],
      [9, 0],
      [0, 9],
      [0, 0],
    ],
  ],
};
const put = await client.PUT("/zones/{id}", { params, body: { geometry, properties: { animal: "goat" } } });
assert.equal(put.data?.properties["animal"], "goat");

const sample = await client.GET("/zones/{id}/sample", { params: { ...params, query: { n: 2 } } });
const [from, to] = sample.data?.points ?? [];
assert.ok(from && to);
const ways = await client.POST("/zones/{id}/path", { params, body: { queries: [{ from, to }] } });
const way = ways.data?.results[0];
assert.ok(way && "found" in way);
assert.deepEqual(way.points, [from, to]);

const missing = await client.GET("/zones/{id}", { params: { path: { id: "yrad" } } });
const code: components["schemas"]["ErrorCode"] | undefined = missing.error?.code;
assert.equal(code, "zone_not_found");
// @ts-expect-error: the codes are an enum.
assert.ok(missing.error?.code !== "zone_not_fund");
