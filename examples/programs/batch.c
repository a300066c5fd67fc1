/* Answers puzzle after puzzle until its input ends, for `--batch`. Right on `statement`, on boards of any size. */
#include <stdio.h>
#include <string.h>

static char grid[2002][2003];

static int is_one_of(char cell, const char* blocks) { return cell != 0 && strchr(blocks, cell) != NULL; }

static void solve(int rows, int cols) {
    for (int row = 1; row <= rows; row++) {
        for (int col = 1; col <= cols; col++) {
            if (grid[row][col] != '.') continue;
            int sides = is_one_of(grid[row - 1][col], "|+14") | is_one_of(grid[row][col + 1], "-+34") << 1 |
                        is_one_of(grid[row + 1][col], "|+23") << 2 | is_one_of(grid[row][col - 1], "-+12") << 3;
            if (sides != 0) {
                printf("%d %d %c\n", row, col, "...2.|1..3-.4..+"[sides]);
                return;
            }
        }
    }
}

int main(void) {
    int rows, cols;
    while (scanf("%d %d", &rows, &cols) == 2) {
        for (int row = 1; row <= rows; row++)
            if (scanf("%2000s", grid[row] + 1) != 1) return 1;
        /* The row below may still hold a part of the last puzzle. */
        memset(grid[rows + 1], 0, cols + 2);
        solve(rows, cols);
    }
    return 0;
}
