// Runs a CommonJS program once for each case, each time in a fresh context so that no global survives.
// The argument is the program's file. exec/supervisor/host.rs has the protocol.
"use strict";
const { Console } = require("console");
const fs = require("fs");
const path = require("path");
const { Readable, Writable } = require("stream");
const vm = require("vm");

const COMMANDS = 198;
const REPORTS = 199;
/** These modules keep nothing from one case to the next. */
const MODULES = ["assert", "fs", "os", "path", "process", "readline", "readline/promises", "util"];
const SHARED_FIELDS = ["cwd", "hrtime", "memoryUsage", "nextTick", "platform", "version", "versions"];
const OWN_FIELDS = ["argv", "env", "exit", "exitCode", "stderr", "stdin", "stdout"];
const GLOBALS = {
  Buffer, TextDecoder, TextEncoder, clearImmediate, clearInterval, clearTimeout, performance, queueMicrotask,
  setImmediate, setInterval, setTimeout,
};
/** Old contexts are collected late, so the host asks to be replaced once it has grown by this much. */
const MOST_GROWTH = 96 << 20;

const file = process.argv[2];
const source = fs.readFileSync(file, "utf8").replace(/^#!.*/, "");
const script = new vm.Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, { filename: file });
const firstMemory = process.memoryUsage.rss();

/** @type {{ began: bigint, exited: boolean, process: { exitCode?: number } } | undefined} */
let current;

/** Refuses to host a program that reaches for more than we can renew. */
function refuseUnknownNames() {
  /** @type {(pattern: RegExp, known: string[]) => string | undefined} */
  const unknown = (pattern, known) => [...source.matchAll(pattern)].find((match) => !known.includes(match[1]))?.[0];
  const found =
    unknown(/\brequire\(\s*["'`](?:node:)?([^"'`]*)["'`]\s*\)/g, MODULES) ??
    unknown(/\bprocess\.(\w+)/g, [...SHARED_FIELDS, ...OWN_FIELDS]) ??
    unknown(/\b(structuredClone|import|createReadStream|closeSync)\b/g, []);
  if (found) {
    fs.writeSync(2, `it uses ${found}, which a fresh context cannot give\n`);
    process.exit(1);
  }
}

/** @param {...(number | bigint)} fields */
function report(...fields) {
  fs.writeSync(REPORTS, BigInt64Array.from(fields, BigInt));
}

/** @param {unknown} error */
function fail(error) {
  if (!current || current.exited) return;
  fs.writeSync(2, `${error}\n`);
  current.exited = true;
  current.process.exitCode = 1;
}

/** @param {number} descriptor */
function writer(descriptor) {
  /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
  const write = (chunk, _, done) => {
    if (!current?.exited) fs.writeSync(descriptor, chunk);
    done();
  };
  return Object.assign(new Writable({ write }), { fd: descriptor });
}

function runCase() {
  const stdin = new Readable({
    read() {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = fs.readSync(0, chunk);
      this.push(length > 0 ? chunk.subarray(0, length) : null);
    },
  });
  const own = {
    ...Object.fromEntries(SHARED_FIELDS.map((name) => [name, Reflect.get(process, name)])),
    argv: [process.execPath, file],
    env: { ...process.env },
    exitCode: /** @type {number | undefined} */ (undefined),
    stdin: Object.assign(stdin, { fd: 0 }),
    stdout: writer(1),
    stderr: writer(2),
    /** @param {number} [code] */
    exit(code) {
      if (!state.exited) own.exitCode = code ?? own.exitCode;
      state.exited = true;
      throw new Error("the program has exited");
    },
  };
  const state = { began: process.hrtime.bigint(), exited: false, process: own };
  current = state;
  const context = vm.createContext({ ...GLOBALS, process: own, console: new Console(own.stdout, own.stderr) });
  context.global = context;
  const module = { exports: {} };
  /** @param {string} name */
  const load = (name) => (name.replace("node:", "") === "process" ? own : require(name));
  const main = script.runInContext(context);
  main.call(module.exports, module.exports, Object.assign(load, { main: module }), module, file, path.dirname(file));
}

/** A case is over when the event loop has nothing left to do. */
function finishCaseAndWait() {
  const status = ((current?.process.exitCode ?? 0) & 255) << 8;
  const took = current ? process.hrtime.bigint() - current.began : 0;
  report(status, took, 0, Number(process.memoryUsage.rss() - firstMemory > MOST_GROWTH));
  if (fs.readSync(COMMANDS, Buffer.alloc(1)) === 0) process.exit(0);
  setImmediate(runCase);
}

refuseUnknownNames();
process.on("uncaughtException", fail);
process.on("beforeExit", finishCaseAndWait);
