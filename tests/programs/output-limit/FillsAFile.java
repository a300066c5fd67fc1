public class FillsAFile {
    public static void main(String[] args) throws Exception {
        java.io.OutputStream file = new java.io.FileOutputStream("file");
        for (int i = 0; i < 70; i++) file.write(new byte[1 << 20]);
    }
}
