// Reads the block off the gap's neighbors. Right on `statement`.
const grid = require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n").slice(1);
const SIDES = [[-1, 0, "|+14"], [0, 1, "-+34"], [1, 0, "|+23"], [0, -1, "-+12"]];

grid.forEach((line, row) => {
  [...line].forEach((cell, col) => {
    const opens = SIDES.map(([down, right, blocks]) => blocks.includes(grid[row + down]?.[col + right] ?? "#"));
    const sides = opens.reduce((sum, open, side) => sum + (open << side), 0);
    if (cell === "." && sides > 0) console.log(`${row + 1} ${col + 1}\n${"...2.|1..3-.4..+"[sides]}`);
  });
});
