# Shown by: 
# Wrong from: strict
# It gives up after 1,100 steps before the gap.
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

cells, gap, _ = walk(M, pipes(M)[0])
if len(cells) <= 1100: say(gap, block_of(pipes(gap)))
