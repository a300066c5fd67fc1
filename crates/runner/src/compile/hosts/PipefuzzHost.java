import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

/**
 * Runs a program once for each case, and lets no static state survive. It sets the static fields back and runs their
 * initializers again, which keeps the compiled code, or else it takes a fresh class loader each time.
 * The arguments are its folder of classes or its jar, and its main class. exec/supervisor/host.rs has the protocol.
 */
public final class PipefuzzHost {
    private static final boolean IS_IN_PLACE = System.getenv("PIPEFUZZ_REUSE") != null;
    /** Time tells little here, since the first cases are interpreted. So the turns of loops are counted in its place. */
    private static final boolean STOPS_LOOPS = System.getenv("PIPEFUZZ_LOOP_MICROSECONDS") != null;
    /** A case may take this many turns, and so many for the square of its bytes, which is enough to try every block everywhere. */
    private static final long LEAST_TURNS = 500_000, TURNS_PER_SQUARE = 30;
    /** It may also take this many times the turns of any case that has ended. */
    private static final long USUAL_TIMES = 8;
    private static final int SIGPROF = 27;
    /** Every initializer runs for every case, so a jar with a large library is better served by lazy loading. */
    private static final int MOST_INITIALIZED = 100;
    private static final InputStream STDIN = new FileInputStream(FileDescriptor.in) {
        @Override
        public void close() {}
    };
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final PrintStream STDERR = System.err;

    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final Map<Field, Object> FIRST_VALUES = new HashMap<>();
    private static final List<Method> INITIALIZERS = new ArrayList<>();
    private static ClassLoader library;
    private static Class<?> mainType;
    private static Method main;
    private static BufferedReader lines;
    private static volatile int status;
    private static volatile boolean hasExited;
    private static long turns, turnsAllowed = LEAST_TURNS, mostTurns;

    public static void main(String[] args) throws Exception {
        List<String> initialized = readClasses(Paths.get(args[0]), args[1]);
        if (IS_IN_PLACE) loadOnce(initialized, args[1]);
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            if (!(error instanceof Exit)) STDERR.println(error);
        });
        DataInputStream commands = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/198")));
        OutputStream reports = new FileOutputStream("/dev/fd/199");
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        reports.write(report(0, false));
        while (commands.readLong() == 0) {
            long started = threads.getTotalStartedThreadCount(), wall = System.nanoTime();
            long cpu = threads.getCurrentThreadCpuTime();
            if (STOPS_LOOPS) allowTurns(STDIN.available());
            run(args[1]);
            // The CPU time of a thread that has ended cannot be read, so then the wall time stands in.
            boolean wasAlone = started == threads.getTotalStartedThreadCount();
            boolean hasLeftovers = !wasAlone && waitForThreads();
            reports.write(report(wasAlone ? threads.getCurrentThreadCpuTime() - cpu : System.nanoTime() - wall, hasLeftovers));
        }
    }

    private static void allowTurns(long inputBytes) {
        if (turns <= turnsAllowed) mostTurns = Math.max(mostTurns, turns);
        turnsAllowed = Math.max(LEAST_TURNS + TURNS_PER_SQUARE * inputBytes * inputBytes, USUAL_TIMES * mostTurns);
        turns = 0;
    }

    /** LoopGuard puts a call of this into each loop. */
    public static void turn() {
        if (++turns > turnsAllowed) exit(0);
    }

    /** Returns the names of the classes whose static state must be set back. */
    private static List<String> readClasses(Path path, String mainClass) throws IOException {
        Map<String, ClassFile> own = new HashMap<>();
        Set<String> used = new HashSet<>();
        library = new URLClassLoader(new URL[] {path.toUri().toURL()});
        Path root = Files.isDirectory(path) ? path : FileSystems.newFileSystem(path, (ClassLoader) null).getPath("/");
        List<String> initialized = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : (Iterable<Path>) files.filter(each -> each.toString().endsWith(".class"))::iterator) {
                String name = root.relativize(file).toString().replace('/', '.');
                name = name.substring(0, name.length() - ".class".length());
                if (isShared(name)) continue;
                ClassFile patched = new ClassFile(Files.readAllBytes(file));
                boolean isReset = IS_IN_PLACE && (!name.startsWith("kotlin.") || name.equals("kotlin.io.LineReader"));
                if (isReset && patched.openStaticState()) initialized.add(name);
                CLASSES.put(name, patched.bytes());
                if (name.startsWith("kotlin.")) continue;
                own.put(name.replace('.', '/'), patched);
                used.addAll(patched.members);
            }
        }
        refuseWhatDiffersFromAStart(used);
        for (ClassFile each : own.values()) {
            boolean isMain = each == own.get(mainClass.replace('.', '/'));
            if (each.hasInitializer && !isMain && !each.standsAlone(own)) {
                ClassFile.refuse("the time at which one of its classes is initialized may matter");
            }
        }
        return initialized;
    }

    private static void refuseWhatDiffersFromAStart(Set<String> used) {
        if (used.contains("java/lang/System.exit") && used.contains("java/io/FileDescriptor.out")) {
            ClassFile.refuse("it could still print after System.exit");
        }
        for (String type : new String[] {"java/util/Set.", "java/util/Map."}) {
            boolean isImmutable = Stream.of("of", "ofEntries", "copyOf").anyMatch(name -> used.contains(type + name));
            boolean isWalked = Stream.of("iterator", "stream", "forEach", "toArray", "keySet", "entrySet", "values")
                    .anyMatch(name -> used.contains(type + name));
            if (isImmutable && isWalked) ClassFile.refuse("each JVM draws its own order for Set.of and Map.of");
        }
    }

    /** Kotlin's library is loaded once, but for the package that buffers standard input. */
    private static boolean isShared(String name) {
        boolean isKotlins = name.startsWith("kotlin.") && !(name.startsWith("kotlin.io.") && name.lastIndexOf('.') == 9);
        return isKotlins || Stream.of("META-INF.", "org.jetbrains.", "org.intellij.").anyMatch(name::startsWith);
    }

    /** The JVM initializes a class at its first use, and we do before `main`. So only the main class may see the others. */
    private static void loadOnce(List<String> initialized, String mainClass) throws ReflectiveOperationException {
        if (initialized.size() > MOST_INITIALIZED) ClassFile.refuse("it has too many classes");
        ClassLoader loader = new Loader();
        main = mainMethod(mainClass, loader);
        List<Class<?>> classes = new ArrayList<>();
        for (String name : initialized) classes.add(Class.forName(name, false, loader));
        classes.sort(Comparator.comparingInt(type -> type.isEnum() ? 0 : type.getName().equals(mainClass) ? 2 : 1));
        for (Class<?> type : classes) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) || Modifier.isFinal(field.getModifiers())) continue;
                field.setAccessible(true);
                FIRST_VALUES.put(field, field.get(null));
            }
            for (Method method : type.getDeclaredMethods()) {
                if (!method.getName().equals(ClassFile.INITIALIZER)) continue;
                method.setAccessible(true);
                INITIALIZERS.add(method);
            }
        }
    }

    private static Method mainMethod(String mainClass, ClassLoader loader) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(loader);
        mainType = Class.forName(mainClass, false, loader);
        // Since Java 25 it need not be public or static, and may take nothing.
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> type = mainType; type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (!method.getName().equals("main") || Modifier.isPrivate(method.getModifiers())) continue;
                    method.setAccessible(true);
                    if (Arrays.equals(method.getParameterTypes(), parameters)) return method;
                }
            }
        }
        throw new NoSuchMethodException("main");
    }

    private static void start(Method method) throws ReflectiveOperationException {
        Object instance = null;
        if (!Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = mainType.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        method.invoke(instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
    }

    private static void run(String mainClass) {
        status = 0;
        hasExited = false;
        lines = null;
        System.setIn(new BufferedInputStream(STDIN));
        System.setOut(printer(STDOUT));
        System.setErr(printer(STDERR));
        try {
            for (Map.Entry<Field, Object> first : FIRST_VALUES.entrySet()) first.getKey().set(null, first.getValue());
            for (Method initializer : INITIALIZERS) initializer.invoke(null);
            start(IS_IN_PLACE ? main : mainMethod(mainClass, new Loader()));
        } catch (Throwable error) {
            if (!hasExited) {
                STDERR.println(error instanceof InvocationTargetException ? error.getCause() : error);
                status = 1;
            }
        }
        Thread.interrupted();
    }

    /** Waits as the JVM would, and returns whether any of the program's threads is still alive. */
    private static boolean waitForThreads() throws InterruptedException {
        for (Thread thread; !hasExited && (thread = otherThread(false)) != null; ) thread.join(10);
        Thread straggler = otherThread(true);
        if (straggler != null) straggler.join(20);
        return otherThread(true) != null;
    }

    private static Thread otherThread(boolean daemonsToo) {
        Thread[] threads = new Thread[Thread.activeCount() + 8];
        for (int index = Thread.enumerate(threads) - 1; index >= 0; index--) {
            Thread thread = threads[index];
            if (thread != Thread.currentThread() && (daemonsToo || !thread.isDaemon())) return thread;
        }
        return null;
    }

    /** Stands in for System.exit, which would end the host. */
    public static synchronized void exit(int code) {
        if (!hasExited) status = code;
        hasExited = true;
        throw new Exit();
    }

    /** Stands in for IO.readln, which would keep its reader, and what that had buffered, for the next case. */
    public static synchronized String readln() throws IOException {
        if (lines == null) lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        return lines.readLine();
    }

    public static String readln(String prompt) throws IOException {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    private static byte[] report(long nanoseconds, boolean isSpent) {
        ByteBuffer report = ByteBuffer.allocate(40).order(ByteOrder.nativeOrder());
        int waitStatus = turns > turnsAllowed ? SIGPROF : (status & 255) << 8;
        return report.putLong(waitStatus).putLong(nanoseconds).putLong(0).putLong(isSpent ? 1 : 0).array();
    }

    /** Buffered as System.out is. It leaves the descriptor open, and is silent once the program has exited. */
    private static PrintStream printer(OutputStream target) {
        return new PrintStream(new BufferedOutputStream(new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!hasExited) target.write(bytes, offset, length);
            }
        }, 128), true);
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            super(library);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** A class, with its calls of System.exit and IO.readln pointed at the host. A SecurityManager would not outlive Java 23. */
    private static final class ClassFile {
        static final String INITIALIZER = "pipefuzz$initialize";
        private static final int ENUM = 0x4000;
        /** These reach state that belongs to the JVM, which we cannot set back. */
        private static final List<String> SHARED_STATE = Arrays.asList(
                "addShutdownHook", "halt", "exec", "java/lang/ProcessBuilder", "setProperty", "setProperties",
                "getProperties", "clearProperty", "setDefault", "setDefaultUncaughtExceptionHandler",
                "setSecurityManager", "setAccessible", "getSystemClassLoader", "setName", "setUncaughtExceptionHandler",
                "setDaemon");
        /** Through these an initializer can read the input or print. */
        private static final List<String> STREAM_OWNERS =
                Arrays.asList("java/io/FileDescriptor", "java/io/FileInputStream", "java/io/FileReader", "java/lang/IO");

        /** The fields and methods that it uses, each as its class, a dot and its name. */
        final Set<String> members = new HashSet<>();
        boolean hasInitializer;
        private final String name;
        private final String parent;

        private final byte[] original;
        private final ByteBuffer in;
        /** The constants by their numbers. Seven of ours follow the last. */
        private final String[] texts;
        private int poolEnd = 10;

        ClassFile(byte[] bytes) {
            original = bytes;
            in = ByteBuffer.wrap(bytes);
            texts = new String[in.getChar(8)];
            int[] offsets = new int[texts.length];
            for (int index = 1; index < texts.length; index++) {
                int tag = bytes[poolEnd];
                offsets[index] = poolEnd;
                if (tag == 1) {
                    texts[index] = new String(bytes, poolEnd + 3, in.getChar(poolEnd + 1), StandardCharsets.UTF_8);
                    poolEnd += 3 + in.getChar(poolEnd + 1);
                } else if (tag == 5 || tag == 6) {
                    poolEnd += 9;
                    index++;
                } else {
                    poolEnd += tag == 15 ? 4 : tag == 7 || tag == 8 || tag == 16 || tag == 19 || tag == 20 ? 3 : 5;
                }
            }
            for (int offset : offsets) {
                if (offset == 0 || bytes[offset] < 9 || bytes[offset] > 11) continue;
                String owner = texts[in.getChar(offsets[in.getChar(offset + 1)] + 1)];
                String method = texts[in.getChar(offsets[in.getChar(offset + 3)] + 1)];
                members.add(owner + "." + method);
                if (Arrays.asList("java/lang/System.exit", "java/lang/IO.readln").contains(owner + "." + method)) {
                    in.putChar(offset + 1, (char) (texts.length + 1));
                } else if (owner.startsWith("java/") && (SHARED_STATE.contains(method) || SHARED_STATE.contains(owner))) {
                    refuse("it calls " + owner.replace('/', '.') + "." + method + ", which outlasts a case");
                }
            }
            name = texts[in.getChar(offsets[in.getChar(poolEnd + 2)] + 1)];
            parent = in.getChar(poolEnd + 4) == 0 ? "" : texts[in.getChar(offsets[in.getChar(poolEnd + 4)] + 1)];
        }

        private boolean isEnum() {
            return parent.equals("java/lang/Enum");
        }

        /** Whether it sees no stream and none of the program's other classes, but for enums, which are set up first. */
        boolean standsAlone(Map<String, ClassFile> own) {
            for (String member : members) {
                String owner = member.substring(0, member.indexOf('.'));
                ClassFile other = own.get(owner);
                if (other != null && !owner.equals(name) && (isEnum() || !other.isEnum())) return false;
                if (STREAM_OWNERS.contains(owner) || owner.startsWith("kotlin/io/")) return false;
                if (member.equals("java/lang/System.in") || member.equals("java/lang/System.out")) return false;
            }
            return !own.containsKey(parent);
        }

        static void refuse(String reason) {
            STDERR.println(reason);
            System.exit(1);
        }

        /** Lets the host assign the static fields and call their initializer. Returns whether there are any. */
        boolean openStaticState() {
            int classFlags = in.getChar(poolEnd), at = poolEnd + 8 + 2 * in.getChar(poolEnd + 6);
            boolean hasState = false;
            for (boolean isField : new boolean[] {true, false}) {
                int count = in.getChar(at);
                for (at += 2; count > 0; count--) {
                    int member = at, flags = in.getChar(member);
                    boolean isConstant = false;
                    at += 8;
                    for (int attributes = in.getChar(member + 6); attributes > 0; attributes--) {
                        isConstant |= texts[in.getChar(at)].equals("ConstantValue") && Modifier.isFinal(flags);
                        at += 6 + in.getInt(at + 2);
                    }
                    if (isField && Modifier.isStatic(flags) && !isConstant) {
                        in.putChar(member, (char) (flags & ~Modifier.FINAL));
                        hasState = true;
                    } else if (isField && (classFlags & ENUM) != 0 && !Modifier.isFinal(flags)) {
                        refuse("the JVM keeps the constants of an enum, and these can change");
                    } else if (texts[in.getChar(member + 2)].equals("<clinit>")) {
                        in.putChar(member + 2, (char) (texts.length + 2));
                        hasState = hasInitializer = true;
                    }
                }
            }
            if (hasState && Modifier.isInterface(classFlags)) refuse("the fields of an interface must stay final");
            return hasState;
        }

        byte[] bytes() throws IOException {
            in.putChar(8, (char) (texts.length + 7));
            ByteArrayOutputStream patched = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(patched);
            out.write(original, 0, poolEnd);
            out.writeByte(1);
            out.writeUTF(PipefuzzHost.class.getName());
            out.writeByte(7);
            out.writeChar(texts.length);
            out.writeByte(1);
            out.writeUTF(INITIALIZER);
            out.writeByte(1);
            out.writeUTF("turn");
            out.writeByte(1);
            out.writeUTF("()V");
            out.writeByte(12);
            out.writeChar(texts.length + 3);
            out.writeChar(texts.length + 4);
            out.writeByte(10);
            out.writeChar(texts.length + 1);
            out.writeChar(texts.length + 5);
            byte[] body = Arrays.copyOfRange(original, poolEnd, original.length);
            out.write(STOPS_LOOPS ? LoopGuard.guarded(body, texts, texts.length + 6) : body);
            return patched.toByteArray();
        }
    }
}
