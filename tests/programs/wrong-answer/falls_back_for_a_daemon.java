public class LeavesADaemon {
    public static void main(String[] args) {
        boolean before = Thread.getAllStackTraces().keySet().stream().anyMatch(thread -> thread.getName().equals("left"));
        Thread left = new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(5_000_000_000L), "left");
        left.setDaemon(true);
        left.start();
        java.util.Scanner in = new java.util.Scanner(System.in);
        in.nextLine();
        System.out.println((before ? 1 : 0) + " " + (in.next().indexOf('.') + 1) + " -");
    }
}
