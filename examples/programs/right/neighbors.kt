// Reads the block off the gap's neighbors. Right on `statement`.
fun main() {
    val (rows, cols) = readln().trim().split(" ").map(String::toInt)
    val grid = List(rows) { readln() }
    fun isOneOf(row: Int, col: Int, blocks: String): Boolean = (grid.getOrNull(row)?.getOrNull(col) ?: '#') in blocks
    for (row in 0 until rows) {
        for (col in 0 until cols) {
            if (grid[row][col] != '.') continue
            var sides = 0
            if (isOneOf(row - 1, col, "|+14")) sides += 1
            if (isOneOf(row, col + 1, "-+34")) sides += 2
            if (isOneOf(row + 1, col, "|+23")) sides += 4
            if (isOneOf(row, col - 1, "-+12")) sides += 8
            if (sides > 0) println("${row + 1} ${col + 1} ${"...2.|1..3-.4..+"[sides]}")
        }
    }
}
