import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Two idle workers and a busy one, each with thread-locals of every kind. */
final class LocalShapes {
    static final class Context {
        final String user;
        final List<byte[]> directory = DIRECTORY;

        Context(String user) {
            this.user = user;
        }
    }

    static final class Scratch {
        final byte[] bytes = new byte[1000];
        int position;
    }

    static final class Service {
        final ThreadLocal<String> tenant = new ThreadLocal<>();
    }

    static final List<byte[]> DIRECTORY = new ArrayList<>(Collections.singleton(new byte[1 << 20]));
    static final Service SERVICE = new Service();
    static final ThreadLocal<Context> CONTEXT = new ThreadLocal<>();
    static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);
    static final ThreadLocal<Set<String>> CLEARED = ThreadLocal.withInitial(HashSet::new);
    static final ThreadLocal<Map<String, String>> GUARDED =
            ThreadLocal.withInitial(() -> Collections.synchronizedMap(new HashMap<>()));
    static final ThreadLocal<Reference<?>> WEAK = new ThreadLocal<>();
    static final ThreadLocal<ByteBuffer> DIRECT = new ThreadLocal<>();
    static final ThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    static final ThreadLocal<Object> LONG_LIST = new ThreadLocal<>();
    static final ThreadLocal<Object> LINKED = new ThreadLocal<>();
    static final Queue<Object> KEPT = new ConcurrentLinkedQueue<>();

    /** Too many elements to walk, of 64 bytes each. */
    static List<long[]> filled(List<long[]> list) {
        while (list.size() < 30_000) {
            list.add(new long[6]);
        }
        return list;
    }

    static Reference<?> fill() {
        String user = Thread.currentThread().getName();
        CONTEXT.set(new Context(user));
        SCRATCH.get().position = user.hashCode();
        SCRATCH.get().bytes[0] = (byte) user.hashCode();
        CLEARED.get().add(user);
        CLEARED.get().clear();
        GUARDED.get().put(user, user);
        GUARDED.get().keySet().clear();
        byte[] large = new byte[100_000];
        KEPT.add(large);
        WEAK.set(new WeakReference<>(large));
        DIRECT.set(ByteBuffer.allocateDirect(200_000));
        INHERITED.set("trace of " + user);
        SERVICE.tenant.set("tenant of " + user);
        LONG_LIST.set(filled(new ArrayList<>()));
        LINKED.set(filled(new LinkedList<>()));
        ThreadLocal<int[]> forgotten = new ThreadLocal<>();
        forgotten.set(new int[10_000]);
        return new WeakReference<>(forgotten);
    }

    static void start() throws Exception {
        ThreadPoolExecutor pool = Sample.fixedPool("keeper", 3);
        for (Future<Reference<?>> filled : Sample.submit(pool, 2, LocalShapes::fill)) {
            Reference<?> key = filled.get();
            Sample.await("the key to be collected", () -> {
                System.gc();
                return key.get() == null;
            });
        }
        pool.execute(() -> {
            fill();
            WaitShapes.hang();
        });
        Sample.awaitThreads("keeper", 2, "getTask");
        Sample.awaitThreads("keeper", 1, "hang");
    }
}
