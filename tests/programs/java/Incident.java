import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A deadlock that comes and goes. The lines "begin" and "end" start and clear it, and any other
 * line names a file for ThreadMXBean's dump. Each is answered with "done".
 */
public class Incident {
    static final ReentrantLock ORDERS = new ReentrantLock();
    static final ReentrantLock STOCK = new ReentrantLock();
    static final ThreadLocal<String> TOKEN = new ThreadLocal<>();

    static Thread cross(String name, ReentrantLock first, ReentrantLock second, CountDownLatch both) {
        Thread thread = new Thread(() -> {
            TOKEN.set("s3cr3t-" + name);
            first.lock();
            try {
                both.countDown();
                both.await();
                second.lockInterruptibly();
            } catch (InterruptedException e) {
                // The incident is over.
            } finally {
                first.unlock();
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Thread[] threads = {};
        System.out.println("ready");
        for (String line; (line = input.readLine()) != null; System.out.println("done")) {
            if (line.equals("begin")) {
                CountDownLatch both = new CountDownLatch(2);
                threads = new Thread[] {cross("buyer https://ann:s3cr3t@shop/?key=s3cr3t", ORDERS, STOCK, both),
                                        cross("seller", STOCK, ORDERS, both)};
                while (ManagementFactory.getThreadMXBean().findDeadlockedThreads() == null) {
                    Thread.sleep(5);
                }
            } else if (line.equals("end")) {
                threads[0].interrupt();
                for (Thread thread : threads) {
                    thread.join();
                }
            } else {
                try (PrintWriter out = new PrintWriter(line)) {
                    for (ThreadInfo info : ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)) {
                        out.print(info);
                    }
                }
            }
        }
    }
}
