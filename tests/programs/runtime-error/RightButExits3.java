public class RightButExits3 {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        System.out.println("1 " + (in.next().indexOf('.') + 1) + " -");
        System.exit(3);
    }
}
