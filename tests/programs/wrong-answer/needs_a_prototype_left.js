const before = "seen" in [] || Math.max(1, 2) === 1;
Array.prototype.seen = true;
Math.max = Math.min;
console.log(Number(before), require("fs").readFileSync(0, "utf8").split("\n")[1].indexOf(".") + 1, "-");
