/**
 * Puts a call before each backward jump of a class, so that the host can count the turns of loops. Since Java 20 one
 * thread cannot stop another, and a new JVM for each endless loop would take far longer than all else.
 * It is compiled after the text of PipefuzzHost.java, and so can have no imports.
 */
final class LoopGuard {
    /** A call and a `nop`. Four bytes keep the padding of each switch as it is. */
    private static final int CALL_BYTES = 4;
    /** A longer method is left alone, since its jumps might no longer fit into two bytes. */
    private static final int LONGEST_METHOD = 14_000;
    private static final int IINC = 132, TABLE_SWITCH = 170, LOOKUP_SWITCH = 171, INVOKE_STATIC = 184, WIDE = 196;
    /** The length of each instruction, by its opcode. A 0 stands for one that varies. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111" + "1111112222211111"
            + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111311111111111"
            + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";

    private final java.nio.ByteBuffer in;
    private final java.nio.ByteBuffer out;
    private final String[] texts;
    private final int call;
    /** Where the instructions of the present method start in the input, and where each of them goes. */
    private int code;
    private int[] moved;

    private LoopGuard(byte[] body, String[] texts, int call) {
        in = java.nio.ByteBuffer.wrap(body);
        out = java.nio.ByteBuffer.allocate(3 * body.length);
        this.texts = texts;
        this.call = call;
    }

    /** The body is all that follows the constants of a class file, and `call` is the constant of the method to call. */
    static byte[] guarded(byte[] body, String[] texts, int call) {
        LoopGuard guard = new LoopGuard(body, texts, call);
        guard.copy(6);
        guard.copy(2 * guard.copyNumber());
        guard.copyMembers();
        guard.copyMembers();
        guard.copy(guard.in.remaining());
        return java.util.Arrays.copyOf(guard.out.array(), guard.out.position());
    }

    private void copy(int length) {
        for (int left = length; left > 0; left--) out.put(in.get());
    }

    private int copyNumber() {
        char number = in.getChar();
        out.putChar(number);
        return number;
    }

    /** Copies the fields, or the methods. */
    private void copyMembers() {
        for (int members = copyNumber(); members > 0; members--) {
            copy(6);
            for (int attributes = copyNumber(); attributes > 0; attributes--) {
                boolean isCode = texts[copyNumber()].equals("Code");
                int length = in.getInt(), start = out.putInt(0).position();
                if (isCode && in.getInt(in.position() + 4) <= LONGEST_METHOD) copyCode();
                else copy(length);
                out.putInt(start - 4, out.position() - start);
            }
        }
    }

    private void copyCode() {
        copy(4);
        int length = in.getInt();
        code = in.position();
        moved = new int[length + 1];
        int added = 0;
        for (int at = 0; at < length; at += lengthOf(at)) {
            moved[at] = at + added;
            if (jumpsBack(at)) added += CALL_BYTES;
        }
        moved[length] = length + added;
        out.putInt(length + added);
        for (int at = 0; at < length; at += lengthOf(at)) copyInstruction(at);
        for (int handlers = copyNumber(); handlers > 0; handlers--) {
            for (int place = 0; place < 3; place++) out.putChar((char) moved[in.getChar()]);
            copy(2);
        }
        // The other attributes serve only stack traces and debuggers.
        int count = out.position();
        out.putChar((char) 0);
        for (int attributes = in.getChar(); attributes > 0; attributes--) {
            char name = in.getChar();
            int end = in.getInt() + in.position();
            if (texts[name].equals("StackMapTable")) {
                int start = out.putChar(count, (char) 1).putChar(name).putInt(0).position();
                copyFrames();
                out.putInt(start - 4, out.position() - start);
            }
            in.position(end);
        }
    }

    private int opcode(int at) {
        return in.get(code + at) & 255;
    }

    private boolean isJump(int at) {
        return opcode(at) >= 153 && opcode(at) <= 168 || opcode(at) == 198 || opcode(at) == 199;
    }

    private boolean jumpsBack(int at) {
        return isJump(at) && in.getShort(code + at + 1) <= 0;
    }

    private int lengthOf(int at) {
        int table = (at + 4) / 4 * 4;
        switch (opcode(at)) {
            case TABLE_SWITCH:
                return table - at + 16 + 4 * (in.getInt(code + table + 8) - in.getInt(code + table + 4));
            case LOOKUP_SWITCH:
                return table - at + 8 + 8 * in.getInt(code + table + 4);
            case WIDE:
                return opcode(at + 1) == IINC ? 6 : 4;
            default:
                return LENGTHS.charAt(opcode(at)) - '0';
        }
    }

    private void copyInstruction(int at) {
        int here = moved[at], end = code + at + lengthOf(at);
        if (jumpsBack(at)) {
            out.put((byte) INVOKE_STATIC).putChar((char) call).put((byte) 0);
            here += CALL_BYTES;
        }
        if (isJump(at)) {
            copy(1);
            out.putShort((short) (moved[at + in.getShort()] - here));
        } else if (opcode(at) == TABLE_SWITCH || opcode(at) == LOOKUP_SWITCH) {
            copy((at + 4) / 4 * 4 - at);
            out.putInt(moved[at + in.getInt()] - here);
            copy(opcode(at) == TABLE_SWITCH ? 8 : 4);
            while (in.position() < end) {
                if (opcode(at) == LOOKUP_SWITCH) copy(4);
                out.putInt(moved[at + in.getInt()] - here);
            }
        }
        copy(end - in.position());
    }

    /** Each frame holds its distance from the one before. The short forms become long ones, which have room for any. */
    private void copyFrames() {
        int at = -1, lastMoved = -1;
        for (int frames = copyNumber(); frames > 0; frames--) {
            int kind = in.get() & 255;
            at += 1 + (kind < 128 ? kind % 64 : in.getChar());
            if (kind < 128) kind = kind < 64 ? 251 : 247;
            out.put((byte) kind).putChar((char) (moved[at] - lastMoved - 1));
            lastMoved = moved[at];
            if (kind == 255) {
                copyTypes(copyNumber());
                copyTypes(copyNumber());
            } else {
                copyTypes(kind == 247 ? 1 : kind - 251);
            }
        }
    }

    /** A type with the tag 7 names a class, and one with 8 names the place of a `new`. */
    private void copyTypes(int count) {
        for (int left = count; left > 0; left--) {
            byte tag = in.get();
            out.put(tag);
            if (tag == 7) copy(2);
            if (tag == 8) out.putChar((char) moved[in.getChar()]);
        }
    }
}
