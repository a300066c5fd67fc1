const line = require("fs").readFileSync(0, "utf8").split("\n")[1];
process.on("exit", () => console.log(1, line.indexOf(".") + 1, "-"));
