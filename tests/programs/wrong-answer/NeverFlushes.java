public class NeverFlushes {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        new java.io.PrintWriter(System.out).print("1 " + (in.next().indexOf('.') + 1) + " -");
    }
}
