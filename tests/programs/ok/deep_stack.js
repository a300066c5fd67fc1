const dive = (depth) => (depth ? dive(depth - 1) + 0 : 1);
console.log(dive(50000), require("fs").readFileSync("/dev/stdin", "utf8").split("\n")[1].indexOf(".") + 1, "-");
