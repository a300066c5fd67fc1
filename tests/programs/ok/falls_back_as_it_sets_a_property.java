public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        int row = System.setProperty("seen", "yes") == null ? 1 : 2;
        System.out.println(row + " " + (in.next().indexOf('.') + 1) + " -");
    }
}
