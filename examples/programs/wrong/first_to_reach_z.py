"""Wrong on purpose: it accepts the first block that leads to Z, though blocks may be left unused."""

UP, RIGHT, DOWN, LEFT = (-1, 0), (0, 1), (1, 0), (0, -1)
OPENINGS = {"|": [UP, DOWN], "-": [LEFT, RIGHT], "+": [UP, RIGHT, DOWN, LEFT],
            "1": [DOWN, RIGHT], "2": [UP, RIGHT], "3": [UP, LEFT], "4": [DOWN, LEFT]}

rows, cols = map(int, input().split())
board = {(row, col): cell for row in range(1, rows + 1) for col, cell in enumerate(input(), 1)}


def flow(place, way):
    """Where the gas stops after it leaves `place`."""
    while True:
        place, back = (place[0] + way[0], place[1] + way[1]), (-way[0], -way[1])
        openings = OPENINGS.get(board.get(place), [])
        if back not in openings:
            return place
        if way not in openings:
            way = next(side for side in openings if side != back)


m = next(place for place in board if board[place] == "M")
way = next(way for way in OPENINGS["+"] if flow(m, way) != (m[0] + way[0], m[1] + way[1]))
gap = flow(m, way)
for block in OPENINGS:
    board[gap] = block
    if board.get(flow(m, way)) == "Z":
        print(*gap, block)
        break
