const file = require("fs").openSync("file", "w");
for (let i = 0; i < 70; i++) require("fs").writeSync(file, Buffer.alloc(1 << 20));
