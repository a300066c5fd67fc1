"""Toggles the midpoint of each opening on a doubled grid, so that only loose ends remain. Right on `loose`."""

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
ends: set[tuple[int, int]] = set()
cities = []
for i in range(n):
    for j in range(m):
        y, x = 2 * i, 2 * j
        if grid[i][j] in "|+23":
            ends ^= {(y - 1, x)}
        if grid[i][j] in "|+14":
            ends ^= {(y + 1, x)}
        if grid[i][j] in "-+34":
            ends ^= {(y, x - 1)}
        if grid[i][j] in "-+12":
            ends ^= {(y, x + 1)}
        if grid[i][j] == "M" or grid[i][j] == "Z":
            cities.append((y, x))


def around(y: int, x: int) -> list[tuple[int, int]]:
    return [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]


unfed = []
for y, x in cities:
    if ends & set(around(y, x)):
        ends -= set(around(y, x))
    else:
        unfed += around(y, x)

NAMES = {"1100": "|", "0011": "-", "1111": "+", "0101": "1", "1001": "2", "1010": "3", "0110": "4"}
for i in range(n):
    for j in range(m):
        sides = around(2 * i, 2 * j)
        if grid[i][j] != "." or not ends <= set(sides):
            continue
        key = "".join("1" if side in ends or side in unfed else "0" for side in sides)
        if key in NAMES and key.count("1") == len(ends) + len(unfed) // 4:
            print(i + 1, j + 1, NAMES[key])
