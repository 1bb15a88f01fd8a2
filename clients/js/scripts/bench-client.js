// The JavaScript client's side of the benchmarks in benches/src/suites.
// Usage: node bench-client.js SUITE ARGUMENT...
const [suite] = process.argv.splice(2, 1);
await import(`./bench-${suite}.js`);
