import java.util.Scanner;

/** Wrong on purpose: it counts any city beside the gap as an opening. */
public class CountsCities {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int rows = in.nextInt(), cols = in.nextInt();
        char[][] grid = new char[rows + 2][cols + 2];
        for (int row = 1; row <= rows; row++) in.next().getChars(0, cols, grid[row], 1);
        String[] opensBack = {"|+14", "-+34", "|+23", "-+12"};
        int[] down = {-1, 0, 1, 0}, right = {0, 1, 0, -1};
        for (int row = 1; row <= rows; row++) {
            for (int col = 1; col <= cols; col++) {
                int pipes = 0, cities = 0;
                for (int side = 0; side < 4; side++) {
                    char next = grid[row + down[side]][col + right[side]];
                    if (opensBack[side].indexOf(next) >= 0) pipes |= 1 << side;
                    if (next == 'M' || next == 'Z') cities |= 1 << side;
                }
                if (grid[row][col] == '.' && pipes != 0) System.out.println(row + " " + col + " " + "+++2+|1++3-+4+++".charAt(pipes | cities));
            }
        }
    }
}
