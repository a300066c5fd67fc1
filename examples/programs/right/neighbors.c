/* Reads the block off the gap's neighbors. Right on `statement`. */
#include <stdio.h>
#include <string.h>

static char grid[28][28];

static int is_one_of(char cell, const char* blocks) { return cell != 0 && strchr(blocks, cell) != NULL; }

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%25s", grid[row] + 1) != 1) return 1;
    for (int row = 1; row <= rows; row++) {
        for (int col = 1; col <= cols; col++) {
            int sides = is_one_of(grid[row - 1][col], "|+14") | is_one_of(grid[row][col + 1], "-+34") << 1 |
                        is_one_of(grid[row + 1][col], "|+23") << 2 | is_one_of(grid[row][col - 1], "-+12") << 3;
            if (grid[row][col] == '.' && sides != 0) printf("%d %d %c", row, col, "...2.|1..3-.4..+"[sides]);
        }
    }
    return 0;
}
