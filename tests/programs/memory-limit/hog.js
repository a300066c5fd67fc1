const blocks = [];
for (;;) blocks.push(Buffer.alloc(1 << 24, 1));
