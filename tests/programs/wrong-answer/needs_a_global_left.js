const before = typeof seen !== "undefined" || "SEEN" in process.env;
seen = process.env.SEEN = "yes";
console.log(Number(before), require("fs").readFileSync(0, "utf8").split("\n")[1].indexOf(".") + 1, "-");
