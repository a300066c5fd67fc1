// Runs a CommonJS program once for each case, and lets no global survive: it removes new ones, or else
// takes a fresh context each time.
// The arguments are its main file and its own modules. exec/supervisor/host.rs has the protocol.
"use strict";
const { Console } = require("console");
const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const { Readable, Writable } = require("stream");
const { format } = require("util");
const vm = require("vm");

const COMMANDS = 198;
const REPORTS = 199;
const [WAITING, SPENT, UNSUITED] = [0, 1, 2];
/** These modules keep nothing from one case to the next. */
const MODULES = ["assert", "fs", "os", "path", "process", "readline", "readline/promises", "util"];
const SHARED_FIELDS = ["cwd", "hrtime", "memoryUsage", "nextTick", "platform", "version", "versions"];
const OWN_FIELDS = ["argv", "env", "exit", "exitCode", "stderr", "stdin", "stdout"];
const GLOBALS = {
  Buffer, TextDecoder, TextEncoder, clearImmediate, clearInterval, clearTimeout, performance, queueMicrotask,
  setImmediate, setInterval, setTimeout,
};
/** These reach a built-in object without naming it, or keep the last match of a pattern. */
const INDIRECT = /\b(global|globalThis|__proto__|[gs]etPrototypeOf|eval|Function|freeze|seal|preventExtensions)\b|\.constructor|RegExp\W+[$l]/;
/** Old contexts are collected late, so the host asks to be replaced once it has grown by this much. */
const MOST_GROWTH = 96 << 20;

const files = process.argv.slice(2).map((name) => fs.realpathSync(name));
const file = files[0];
const texts = files.map((name) => fs.readFileSync(name, "utf8").replace(/^#!.*/, ""));
const source = texts.join("\n");
const { PIPEFUZZ_REUSE: isInPlace, ...environment } = process.env;
const compiled = new Map(files.map((name, index) => [name, compile(name, texts[index])]));
/**
 * The file of each module that a file has asked for by a relative path.
 * @type {Map<string, string>}
 */
const resolved = new Map();
const needsWholeConsole = /\bconsole\b(?!\.(log|error)\b)/.test(source);
const firstMemory = process.memoryUsage.rss();

/**
 * `exit` is the code and the length of the output at the moment when the program asked to exit.
 * @typedef {{ began: NodeJS.CpuUsage, process: { exitCode?: number }, exit?: { code?: number, printed: number } }} Case
 * @type {Case | undefined}
 */
let current;

/** @type {(name: string, text: string) => { script: vm.Script, inPlace: Function | undefined }} */
function compile(name, text) {
  const body = name.endsWith(".json") ? `module.exports = JSON.parse(${JSON.stringify(text)});` : text;
  const wrapped = `(process, console) => function (exports, require, module, __filename, __dirname) {${body}\n}`;
  const script = new vm.Script(wrapped, { filename: name });
  // It is evaluated once, so that what the engine has learnt about the program's functions is kept.
  return { script, inPlace: isInPlace ? script.runInThisContext() : undefined };
}

/** @type {(name: string, from: string) => string} */
function resolve(name, from) {
  const key = `${from}\0${name}`;
  const found = resolved.get(key) ?? createRequire(from).resolve(name);
  resolved.set(key, found);
  return found;
}

/** Refuses to host a program that reaches for more than we can renew. */
function refuseUnknownNames() {
  /** @type {(pattern: RegExp, known: string[]) => string | undefined} */
  const unknown = (pattern, known) => [...source.matchAll(pattern)].find((match) => !known.includes(match[1]))?.[0];
  const found =
    unknown(/\brequire\(\s*["'`](?:node:)?([^."'`][^"'`]*)["'`]\s*\)/g, MODULES) ??
    unknown(/\bprocess\.(\w+)/g, [...SHARED_FIELDS, ...OWN_FIELDS]) ??
    unknown(/\b(structuredClone|import|createReadStream|closeSync)\b/g, []);
  if (found) {
    fs.writeSync(2, `it uses ${found}, which a fresh context cannot give\n`);
    process.exit(1);
  }
  if (isInPlace && INDIRECT.test(source)) process.exit(1);
}

/** Notes the built-in objects that the source names. Returns a function that says whether they are all as they were. */
function watchBuiltIns() {
  const words = new Set(source.match(/[\w$]+/g));
  const names = Object.getOwnPropertyNames(globalThis).filter((name) => words.has(name));
  const named = names.filter((name) => name !== "process" && name !== "console").map((name) => Reflect.get(globalThis, name));
  const objects = [...named, ...named.map((value) => value?.prototype), ...MODULES.filter((name) => name !== "process" && words.has(name)).map(require)];
  const watched = objects.filter((object) => Object(object) === object).map((object) => {
    const keys = Reflect.ownKeys(object).filter((key) => "value" in (Object.getOwnPropertyDescriptor(object, key) ?? {}));
    return { object, count: Reflect.ownKeys(object).length, keys, values: keys.map((key) => object[key]) };
  });
  const [known, values] = [new Set(Object.keys(globalThis)), names.map((name) => Reflect.get(globalThis, name))];
  return () =>
    Object.keys(globalThis).every((name) => known.has(name) || Reflect.deleteProperty(globalThis, name)) &&
    names.every((name, index) => Object.is(Reflect.get(globalThis, name), values[index])) &&
    watched.every(({ object, count, keys, values }) =>
      Reflect.ownKeys(object).length === count && keys.every((key, index) => Object.is(object[key], values[index])));
}

/** @param {...(number | bigint)} fields */
function report(...fields) {
  fs.writeSync(REPORTS, BigInt64Array.from(fields, BigInt));
}

/** A program may catch what stands in for its exit, and go on. Nothing that it does from here counts. */
function endCase(/** @type {number | undefined} */ code) {
  if (current) current.exit ??= { code, printed: fs.fstatSync(1).size };
}

/** @param {unknown} error */
function fail(error) {
  if (!current || current.exit) return;
  fs.writeSync(2, `${error}\n`);
  endCase(1);
}

/** @param {number} descriptor */
function writer(descriptor) {
  /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
  const write = (chunk, _, done) => {
    if (!current?.exit) fs.writeSync(descriptor, chunk);
    done();
  };
  return Object.assign(new Writable({ write }), { fd: descriptor });
}

/** @type {(descriptor: number) => (...values: unknown[]) => void} */
function logger(descriptor) {
  return (...values) => void (current?.exit || fs.writeSync(descriptor, `${format(...values)}\n`));
}

function reader() {
  const stdin = new Readable({
    read() {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = fs.readSync(0, chunk);
      this.push(length > 0 ? chunk.subarray(0, length) : null);
    },
  });
  return Object.assign(stdin, { fd: 0 });
}

function runCase() {
  /** @type {{ stdin?: Readable, stdout?: Writable, stderr?: Writable, env?: object }} */
  const made = {};
  // Making these takes longer than most cases, and most programs use few of them.
  const own = {
    get stdin() { return (made.stdin ??= reader()); },
    get stdout() { return (made.stdout ??= writer(1)); },
    get stderr() { return (made.stderr ??= writer(2)); },
    get env() { return (made.env ??= { ...environment }); },
    argv: [process.execPath, file],
    exitCode: /** @type {number | undefined} */ (undefined),
    /** @param {number} [code] */
    exit(code) {
      endCase(code === undefined ? own.exitCode : code);
      throw new Error("the program has exited");
    },
  };
  for (const name of SHARED_FIELDS) Reflect.set(own, name, Reflect.get(process, name));
  current = { began: process.cpuUsage(), process: own };
  const output = needsWholeConsole ? new Console(own.stdout, own.stderr, false) : { log: logger(1), error: logger(2) };
  runModules(own, output);
}

/** Runs the main file, and each of its own modules when this case first asks for it. */
function runModules(/** @type {object} */ own, /** @type {object} */ output) {
  const context = isInPlace ? undefined : freshContext(own, output);
  /** @type {Map<string, { exports: object }>} */
  const loaded = new Map();
  /** @type {(name: string) => object} */
  const run = (name) => {
    const known = loaded.get(name);
    if (known) return known.exports;
    const code = compiled.get(name);
    if (!code) throw new Error(`${name} is not one of the program's files`);
    const module = { exports: {} };
    loaded.set(name, module);
    /** @param {string} wanted */
    const load = (wanted) => {
      if (wanted.startsWith(".")) return run(resolve(wanted, name));
      return wanted.replace("node:", "") === "process" ? own : require(wanted);
    };
    const body = (context ? code.script.runInContext(context) : code.inPlace)(own, output);
    body.call(module.exports, module.exports, Object.assign(load, { main: loaded.get(file) }), module, name, path.dirname(name));
    return module.exports;
  };
  run(file);
}

/** @type {(process: object, console: object) => vm.Context} */
function freshContext(process, console) {
  const context = vm.createContext({ ...GLOBALS, process, console });
  context.global = context;
  return context;
}

/** A case is over when the event loop has nothing left to do. */
function finishCaseAndWait() {
  const exit = current?.exit;
  if (exit) fs.ftruncateSync(1, exit.printed);
  const code = (exit ? exit.code : current?.process.exitCode) ?? 0;
  // Each version of Node.js has its own way with a code that is no whole number.
  const isUnsuited = !Number.isSafeInteger(code) || !isUnchanged();
  const status = isUnsuited ? 0 : (code & 255) << 8;
  const { user, system } = process.cpuUsage(current?.began);
  const hasGrown = process.memoryUsage.rss() - firstMemory > MOST_GROWTH;
  report(status, 1000 * (user + system), 0, isUnsuited ? UNSUITED : hasGrown ? SPENT : WAITING, 0);
  if (fs.readSync(COMMANDS, Buffer.alloc(8)) === 0) process.exit(0);
  setImmediate(runCase);
}

refuseUnknownNames();
const isUnchanged = isInPlace ? watchBuiltIns() : () => true;
process.on("uncaughtException", fail);
process.on("beforeExit", finishCaseAndWait);
