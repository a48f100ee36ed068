import java.util.Arrays;

/**
 * Restless CLASS [ARGUMENT...]: runs another program while collections follow one another.
 * Garbage keeps overwriting the memory that they free, so a stale address does not go unnoticed.
 */
public class Restless {
    static final int GARBAGE_BYTES = 16 << 20;
    static final long[][] SURVIVORS = new long[4096][];

    static void litter() {
        for (int i = 0; i < GARBAGE_BYTES / 1024; i++) {
            long[] garbage = new long[126];
            Arrays.fill(garbage, -1);
            SURVIVORS[i % SURVIVORS.length] = garbage;
        }
    }

    public static void main(String[] args) throws Exception {
        Sample.every("collection-driver", 1, () -> {
            litter();
            System.gc();
        });
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) rest);
    }
}
