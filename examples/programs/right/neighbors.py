"""Finds the empty cell that a pipe opens onto, and reads the block off its neighbors. Right on `statement`."""

import sys

STEPS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
OPENS_BACK = {"U": "|+14", "R": "-+34", "D": "|+23", "L": "-+12"}
BLOCKS = {"UD": "|", "RL": "-", "URDL": "+", "RD": "1", "UR": "2", "UL": "3", "DL": "4"}


def solve(grid: "list[str]") -> str:
    board = ["#" * 27] + [f"#{line}#" for line in grid] + ["#" * 27]
    for row, line in enumerate(board):
        for col, cell in enumerate(line):
            if cell != ".":
                continue
            sides = ""
            for side, (down, right) in STEPS.items():
                if board[row + down][col + right] in OPENS_BACK[side]:
                    sides += side
            if sides:
                return f"{row} {col} {BLOCKS[sides]}"
    raise ValueError("no pipe opens onto an empty cell")


print(solve(sys.stdin.read().split()[2:]))
