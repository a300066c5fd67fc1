import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

/**
 * Runs a program once for each case, each time in a fresh class loader so that no static state survives.
 * The arguments are its folder of classes or its jar, and its main class. exec/supervisor/host.rs has the protocol.
 */
public final class PipefuzzHost {
    /** These reach state that belongs to the JVM, which a fresh class loader does not reset. */
    private static final List<String> SHARED_STATE = Arrays.asList(
            "addShutdownHook", "halt", "exec", "java/lang/ProcessBuilder", "setProperty", "setProperties",
            "getProperties", "clearProperty", "setDefault", "setDefaultUncaughtExceptionHandler",
            "setSecurityManager", "setAccessible", "getSystemClassLoader");

    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static ClassLoader library;
    private static volatile Case current;

    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            if (!(error instanceof Exit)) System.err.println(error);
        }
    };

    public static void main(String[] args) throws Exception {
        Path path = Paths.get(args[0]);
        library = new URLClassLoader(new URL[] {path.toUri().toURL()});
        Path root = Files.isDirectory(path) ? path : FileSystems.newFileSystem(path, (ClassLoader) null).getPath("/");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : (Iterable<Path>) files.filter(each -> each.toString().endsWith(".class"))::iterator) {
                String name = root.relativize(file).toString().replaceAll("\\.class$", "").replace('/', '.');
                if (!isShared(name)) CLASSES.put(name, redirectExit(Files.readAllBytes(file)));
            }
        }
        InputStream commands = new FileInputStream("/dev/fd/198");
        OutputStream reports = new FileOutputStream("/dev/fd/199");
        reports.write(report(0, 0, false));
        while (commands.read() >= 0) {
            long start = System.nanoTime();
            current = new Case();
            boolean leftovers = current.run(args[1]);
            reports.write(report(current.status, System.nanoTime() - start, leftovers));
        }
        Runtime.getRuntime().halt(0);
    }

    /** Kotlin's library is loaded once, but for the package that buffers standard input. */
    private static boolean isShared(String name) {
        return (name.startsWith("kotlin.") && !name.matches("kotlin\\.io\\.[^.]*")) || name.startsWith("META-INF.");
    }

    /** Stands in for System.exit, which would end the host. */
    public static void exit(int status) {
        synchronized (PipefuzzHost.class) {
            if (!current.exited) current.status = status;
            current.exited = true;
        }
        throw new Exit();
    }

    private static byte[] report(int status, long nanoseconds, boolean leftovers) {
        ByteBuffer report = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        return report.putLong((status & 255) << 8).putLong(nanoseconds).putLong(0).putLong(leftovers ? 1 : 0).array();
    }

    /** Points the constant pool's reference to System.exit at this class. A SecurityManager would not outlive Java 23. */
    private static byte[] redirectExit(byte[] original) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(original);
        int count = in.getChar(8), end = 10;
        int[] offsets = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            int tag = original[end];
            offsets[index] = end;
            if (tag == 1) {
                texts[index] = new String(original, end + 3, in.getChar(end + 1), StandardCharsets.UTF_8);
                end += 3 + in.getChar(end + 1);
            } else if (tag == 5 || tag == 6) {
                end += 9;
                index++;
            } else {
                end += tag == 15 ? 4 : tag == 7 || tag == 8 || tag == 16 || tag == 19 || tag == 20 ? 3 : 5;
            }
        }
        for (int offset : offsets) {
            if (offset == 0 || original[offset] != 10) continue;
            String owner = texts[in.getChar(offsets[in.getChar(offset + 1)] + 1)];
            String method = texts[in.getChar(offsets[in.getChar(offset + 3)] + 1)];
            if (owner.equals("java/lang/System") && method.equals("exit")) {
                in.putChar(offset + 1, (char) (count + 1));
            } else if (owner.startsWith("java/") && (SHARED_STATE.contains(method) || SHARED_STATE.contains(owner))) {
                System.err.println("it calls " + owner.replace('/', '.') + "." + method + ", which outlasts a case");
                System.exit(1);
            }
        }
        in.putChar(8, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(original, 0, end);
        out.writeByte(1);
        out.writeUTF(PipefuzzHost.class.getName());
        out.writeByte(7);
        out.writeChar(count);
        out.write(original, end, original.length - end);
        return patched.toByteArray();
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Case extends ClassLoader {
        private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
        private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);
        private static final InputStream STDIN = new FileInputStream(FileDescriptor.in);

        volatile int status;
        volatile boolean exited;

        Case() {
            super(library);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        }

        /** Returns whether any of the program's threads is still alive. */
        boolean run(String mainClass) throws InterruptedException {
            System.setIn(new BufferedInputStream(new FilterInputStream(STDIN) {
                @Override
                public void close() {}
            }));
            System.setOut(printer(STDOUT));
            System.setErr(printer(STDERR));
            Thread main = new Thread(THREADS, () -> callMain(mainClass), "main");
            main.setContextClassLoader(this);
            main.start();
            for (Thread thread = main; thread != null && !exited; thread = liveThread(false)) thread.join(10);
            Thread straggler = liveThread(true);
            if (straggler != null) straggler.join(20);
            return liveThread(true) != null;
        }

        private void callMain(String mainClass) {
            try {
                Method main = Class.forName(mainClass, true, this).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
            } catch (Throwable error) {
                if (exited) return;
                System.err.println(error instanceof InvocationTargetException ? error.getCause() : error);
                status = 1;
            }
        }

        private static Thread liveThread(boolean daemonsToo) {
            Thread[] threads = new Thread[THREADS.activeCount() + 8];
            for (int index = THREADS.enumerate(threads) - 1; index >= 0; index--) {
                if (daemonsToo || !threads[index].isDaemon()) return threads[index];
            }
            return null;
        }

        /** Buffered as System.out is. It leaves the descriptor open, and is silent once the program has exited. */
        private PrintStream printer(OutputStream target) {
            return new PrintStream(new BufferedOutputStream(new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    if (!exited) target.write(bytes, offset, length);
                }
            }, 128), true);
        }
    }
}
