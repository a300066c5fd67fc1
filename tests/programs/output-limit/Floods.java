public class Floods { public static void main(String[] args) { while (true) System.out.println("1 3 - and a lot more, so that it takes no time"); } }
