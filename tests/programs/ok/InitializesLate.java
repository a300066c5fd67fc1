public class InitializesLate {
    static String line;
    static class Answer { static final int COLUMN = line.indexOf('.') + 1; }
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        line = in.next();
        System.out.println("1 " + Answer.COLUMN + " -");
    }
}
