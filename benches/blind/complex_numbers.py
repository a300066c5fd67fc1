"""Walks with complex numbers, and turns by reflecting the heading. Right on `statement`."""

rows, cols = map(int, input().split())
board = {complex(r, c): cell for r in range(rows) for c, cell in enumerate(input())}
UP, DOWN, LEFT, RIGHT = complex(-1, 0), complex(1, 0), complex(0, -1), complex(0, 1)
ENDS = {
    "|": {UP, DOWN},
    "-": {LEFT, RIGHT},
    "+": {UP, DOWN, LEFT, RIGHT},
    "1": {DOWN, RIGHT},
    "2": {UP, RIGHT},
    "3": {UP, LEFT},
    "4": {DOWN, LEFT},
}


def joined(at: complex) -> set[complex]:
    ways = set()
    for way in (UP, DOWN, LEFT, RIGHT):
        r, c = (at + way).real, (at + way).imag
        if 0 <= r < rows and 0 <= c < cols and -way in ENDS.get(board[at + way], ()):
            ways.add(way)
    return ways


at = next(place for place in board if board[place] == "M")
heading = joined(at).pop()
at += heading
while board[at] != ".":
    if board[at] in "13":
        heading = complex(-heading.imag, -heading.real)
    elif board[at] in "24":
        heading = complex(heading.imag, heading.real)
    at += heading
for block, ends in ENDS.items():
    if ends == joined(at):
        print(int(at.real) + 1, int(at.imag) + 1, block)
