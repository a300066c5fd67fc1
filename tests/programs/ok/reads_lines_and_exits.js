const lines = [];
leaked = (typeof leaked === "undefined" ? 0 : leaked) + 1;
require("readline").createInterface({ input: process.stdin, output: process.stdout })
  .on("line", (line) => lines.push(line))
  .on("close", () => {
    console.log(leaked, lines[1].indexOf(".") + 1, "-");
    try { process.exit(); } catch { console.log("unreachable"); }
  });
