const blocks = [];
while (blocks.length < 32) blocks.push(Buffer.alloc(1 << 24, 1));
