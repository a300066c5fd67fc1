public class Hog { public static void main(String[] args) { System.out.println(new long[1 << 26].length); } }
