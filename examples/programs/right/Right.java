import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Reads the block off the gap's neighbors, with static state and System.exit. Right on `statement`. */
public class Right {
    static final String[] OPENS_BACK = {"|+14", "-+34", "|+23", "-+12"};
    static final int[] DOWN = {-1, 0, 1, 0}, RIGHT = {0, 1, 0, -1};
    static final String BLOCK_BY_SIDES = "???2?|1??3-?4??+";
    static final List<String> grid = new ArrayList<>();

    static char at(int row, int col) {
        return row < 0 || row >= grid.size() || col < 0 || col >= grid.get(row).length() ? '#' : grid.get(row).charAt(col);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        String[] size = reader.readLine().split(" ");
        int rows = Integer.parseInt(size[0]), cols = Integer.parseInt(size[1]);
        for (int row = 0; row < rows; row++) grid.add(reader.readLine());
        for (int cell = 0; cell < rows * cols; cell++) {
            int row = cell / cols, col = cell % cols, sides = 0;
            for (int side = 0; side < 4; side++) {
                if (OPENS_BACK[side].indexOf(at(row + DOWN[side], col + RIGHT[side])) >= 0) sides |= 1 << side;
            }
            if (at(row, col) == '.' && sides != 0) {
                System.out.println((row + 1) + " " + (col + 1) + " " + BLOCK_BY_SIDES.charAt(sides));
                System.exit(0);
            }
        }
    }
}
