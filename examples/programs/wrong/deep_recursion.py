"""Wrong on purpose: it recurses once for each step, and a route can be longer than Python allows."""

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SIDES = {"|": {0, 2}, "-": {1, 3}, "+": {0, 1, 2, 3}, "1": {1, 2}, "2": {0, 1}, "3": {0, 3}, "4": {2, 3}}

rows, cols = map(int, input().split())
board = {(row, col): cell for row in range(1, rows + 1) for col, cell in enumerate(input(), 1)}


def pipes_onto(row, col):
    return {side for side, (down, right) in enumerate(STEPS) if side ^ 2 in SIDES.get(board.get((row + down, col + right)), ())}


def follow(row, col, way):
    row, col = row + STEPS[way][0], col + STEPS[way][1]
    if board[row, col] == ".":
        return row, col
    sides = SIDES[board[row, col]]
    return follow(row, col, way if way in sides else min(sides - {way ^ 2}))


m = next(place for place in board if board[place] == "M")
gap = follow(*m, min(pipes_onto(*m)))
print(*gap, next(block for block in SIDES if SIDES[block] == pipes_onto(*gap)))
