"""Looks at neighboring pairs along each row, and again on the transposed board. Right on `statement`."""

import sys

words = sys.stdin.read().split()
lines = words[2:]
columns = ["".join(column) for column in zip(*lines)]
found: dict[tuple[int, int], str] = {}


def scan(strips: list[str], forward: str, backward: str, names: str, flipped: bool) -> None:
    for r in range(len(strips)):
        strip = strips[r]
        for c in range(len(strip) - 1):
            if strip[c] in forward and strip[c + 1] == ".":
                key = (c + 1, r) if flipped else (r, c + 1)
                found[key] = found.get(key, "") + names[0]
            elif strip[c] == "." and strip[c + 1] in backward:
                key = (c, r) if flipped else (r, c)
                found[key] = found.get(key, "") + names[1]


scan(columns, "|+14", "|+23", "UD", True)
scan(lines, "-+12", "-+34", "LR", False)
(r, c), sides = found.popitem()
if len(sides) == 4:
    block = "+"
elif "U" in sides:
    block = "|" if "D" in sides else "3" if "L" in sides else "2"
elif "D" in sides:
    block = "4" if "L" in sides else "1"
else:
    block = "-"
print(r + 1, c + 1, block)
