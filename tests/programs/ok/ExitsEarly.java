import java.util.Scanner;
public class ExitsEarly {
    static int runs = 0;
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        in.nextLine();
        try {
            System.out.println(++runs + " " + (in.next().indexOf('.') + 1) + " -");
            System.exit(0);
        } finally {
            System.out.println("unreachable");
        }
    }
}
