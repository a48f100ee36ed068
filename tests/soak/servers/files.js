// Serves its own source through libuv's thread pool, on a free port of the loopback.
const fs = require("fs");
require("http")
    .createServer((request, response) => fs.readFile(__filename, (error, text) => response.end(text)))
    .listen(0, "127.0.0.1");
