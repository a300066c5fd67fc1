console.log(1, require("fs").readFileSync(0, "utf8").split("\n")[1].indexOf(".") + 1, "-");
Promise.reject(new Error("too late"));
