import java.io.*;
class Solution {
    public static void main(String[] args) {
        new Thread(null, () -> {
            try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in)); PrintWriter out = new PrintWriter(System.out)) {
                Thread.sleep(15);
                in.readLine();
                out.print("1 " + (in.readLine().indexOf('.') + 1) + " -");
            } catch (Exception error) {
                throw new RuntimeException(error);
            }
        }, "solver", 1 << 26).start();
    }
}
