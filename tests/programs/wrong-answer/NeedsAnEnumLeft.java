public class NeedsAnEnumLeft {
    enum Counter { ONLY; int runs; }
    interface Shared { int[] RUNS = {0}; }
    public static void main(String[] args) {
        boolean before = Counter.valueOf("ONLY").runs++ > 0 | Shared.RUNS[0]++ > 0;
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        System.out.println((before ? 1 : 0) + " " + (in.next().indexOf('.') + 1) + " -");
    }
}
