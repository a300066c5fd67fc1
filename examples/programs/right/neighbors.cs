// Reads the block off the gap's neighbors. Right on `statement`.
using System;

static class Neighbors
{
    static string[] grid;

    static int Side(int row, int col, string blocks, int bit)
    {
        bool isInside = row >= 0 && row < grid.Length && col >= 0 && col < grid[row].Length;
        return isInside && blocks.IndexOf(grid[row][col]) >= 0 ? bit : 0;
    }

    static void Main()
    {
        grid = new string[int.Parse(Console.ReadLine().Split(' ')[0])];
        for (int row = 0; row < grid.Length; row++) grid[row] = Console.ReadLine();
        for (int row = 0; row < grid.Length; row++)
        {
            for (int col = 0; col < grid[row].Length; col++)
            {
                int sides = Side(row - 1, col, "|+14", 1) + Side(row, col + 1, "-+34", 2)
                    + Side(row + 1, col, "|+23", 4) + Side(row, col - 1, "-+12", 8);
                if (grid[row][col] == '.' && sides > 0)
                    Console.WriteLine($"{row + 1} {col + 1} {"...2.|1..3-.4..+"[sides]}");
            }
        }
    }
}
