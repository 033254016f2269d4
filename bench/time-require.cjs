const start = performance.now();
const { liveCalls } = require(process.argv[2]);
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, liveCalls: liveCalls() }));
