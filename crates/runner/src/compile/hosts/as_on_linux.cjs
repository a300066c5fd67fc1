// Loaded before a program, so that on Windows and macOS it finds its input as on a judge.
"use strict";
if (process.platform !== "linux") {
  const fs = require("fs");
  const isStdin = (/** @type {unknown} */ path) => typeof path === "string" && /^(\.?\/)?dev\/stdin$/.test(path);
  const { createReadStream, existsSync, openSync, readFile, readFileSync } = fs;
  fs.createReadStream = (path, options) => (isStdin(path) ? process.stdin : createReadStream(path, options));
  fs.existsSync = (path) => isStdin(path) || existsSync(path);
  fs.openSync = (path, ...rest) => (isStdin(path) ? 0 : openSync(path, ...rest));
  fs.readFile = (path, ...rest) => readFile(isStdin(path) ? 0 : path, ...rest);
  fs.readFileSync = (path, ...rest) => readFileSync(isStdin(path) ? 0 : path, ...rest);
  // Node.js must have set up its streams before it is told of another system.
  void [process.stdin, process.stdout, process.stderr];
  Object.defineProperty(require("os"), "EOL", { value: "\n" });
  Object.defineProperty(process, "platform", { value: "linux" });
  require("module").syncBuiltinESMExports();
}
