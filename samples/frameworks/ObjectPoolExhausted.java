import java.util.concurrent.*;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/**
 * Both clients of a commons-pool2 pool, as under Jedis or DBCP, were borrowed and never returned,
 * and six workers wait for one. The twin returns them.
 */
public class ObjectPoolExhausted {
    static final class CacheClient {
        String get() throws InterruptedException {
            Thread.sleep(30);
            return "session";
        }
    }

    static final class CacheClientFactory extends BasePooledObjectFactory<CacheClient> {
        @Override
        public CacheClient create() {
            return new CacheClient();
        }

        @Override
        public PooledObject<CacheClient> wrap(CacheClient client) {
            return new DefaultPooledObject<>(client);
        }
    }

    static final GenericObjectPool<CacheClient> CLIENTS = new GenericObjectPool<>(new CacheClientFactory());

    static String loadSessionCarelessly() throws Exception {
        return CLIENTS.borrowObject().get();
    }

    static String loadSession() throws Exception {
        CacheClient client = CLIENTS.borrowObject();
        try {
            return client.get();
        } finally {
            CLIENTS.returnObject(client);
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        CLIENTS.setMaxTotal(2);
        ThreadPoolExecutor workers = Sample.fixedPool("session-worker", 8);
        if (sick) {
            Sample.submit(workers, 8, ObjectPoolExhausted::loadSessionCarelessly);
            Sample.await("the two leaks", () -> workers.getCompletedTaskCount() == 2);
            Sample.awaitThreads("session-worker", 6, "LinkedBlockingDeque.takeFirst");
        } else {
            Sample.steady(workers, 30, ObjectPoolExhausted::loadSession);
        }
        Sample.ready();
    }
}
