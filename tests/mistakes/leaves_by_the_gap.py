# Shown by: ZM4/2.3
# Wrong from: statement
# It restarts from M after filling the gap, and leaves by the filled gap.
STEP = [(-1, 0), (0, 1), (1, 0), (0, -1)]
OPEN = {"|": (0, 2), "-": (1, 3), "+": (0, 1, 2, 3), "1": (1, 2), "2": (0, 1), "3": (0, 3), "4": (2, 3)}
R, C = map(int, input().split())
g = {(r, c): x for r in range(R) for c, x in enumerate(input())}
M = next(p for p in g if g[p] == "M")
def move(p, d): return p[0] + STEP[d][0], p[1] + STEP[d][1]
def enters(p, d): return d ^ 2 in OPEN.get(g.get(p), ())
def turn(p, d): return d if d in OPEN[g[p]] else next(e for e in OPEN[g[p]] if e != d ^ 2)
def pipes(p): return tuple(d for d in range(4) if enters(move(p, d), d))
def walk(p, d):
    cells = []
    while enters(p := move(p, d), d):
        cells.append(p)
        d = turn(p, d)
    return cells, p, d
def say(p, block): print(p[0] + 1, p[1] + 1, block)
def block_of(sides): return next((b for b in OPEN if OPEN[b] == sides), "?")

_, gap, _ = walk(M, pipes(M)[0])
passes = sum(len(OPEN.get(x, ())) for x in g.values()) // 2
for block in OPEN:
    g[gap] = block
    cells, end, _ = walk(M, next(d for d in (2, 3, 0, 1) if g.get(move(M, d)) in OPEN))
    if g.get(end) == "Z" and len(cells) == passes + len(OPEN[block]) // 2: say(gap, block)
