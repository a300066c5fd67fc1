// Reads the block off the gap's neighbors. Right on `statement`.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	input := bufio.NewReader(os.Stdin)
	var rows, cols int
	fmt.Fscan(input, &rows, &cols)
	grid := make([]string, rows)
	for row := range grid {
		fmt.Fscan(input, &grid[row])
	}
	side := func(row, col int, blocks string, bit int) int {
		if row >= 0 && row < rows && col >= 0 && col < cols && strings.IndexByte(blocks, grid[row][col]) >= 0 {
			return bit
		}
		return 0
	}
	for row, line := range grid {
		for col, cell := range line {
			sides := side(row-1, col, "|+14", 1) + side(row, col+1, "-+34", 2)
			sides += side(row+1, col, "|+23", 4) + side(row, col-1, "-+12", 8)
			if cell == '.' && sides > 0 {
				fmt.Printf("%d %d %c\n", row+1, col+1, "...2.|1..3-.4..+"[sides])
			}
		}
	}
}
