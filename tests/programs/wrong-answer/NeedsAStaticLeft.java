public class NeedsAStaticLeft {
    static int runs;
    static final int[] COUNT = {0};
    static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
    static class Inner { static final java.util.List<String> SEEN = new java.util.ArrayList<>(); }
    public static void main(String[] args) {
        boolean before = runs++ > 0 | COUNT[0]++ > 0 | !Inner.SEEN.isEmpty() | LOCAL.get() != null | Thread.interrupted();
        Inner.SEEN.add("run");
        LOCAL.set("run");
        Thread.currentThread().interrupt();
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        System.out.println((before ? 1 : 0) + " " + (in.next().indexOf('.') + 1) + " -");
    }
}
