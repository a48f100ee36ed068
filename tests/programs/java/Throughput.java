import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.util.concurrent.*;

/**
 * Throughput THREADS: a pool that keeps one core busy. For each line of input, it prints the tasks
 * that it has completed a second since the line before.
 */
public class Throughput {
    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool = Sample.fixedPool("hash-worker", Integer.parseInt(args[0]));
        pool.prestartAllCoreThreads();
        Sample.thread("client", () -> {
            while (true) {
                pool.submit(() -> BigInteger.TEN.pow(20_000).bitCount()).get();
            }
        });
        Sample.announce();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        long since = System.nanoTime();
        long done = 0;
        for (String line; (line = input.readLine()) != null; since = System.nanoTime()) {
            long before = done;
            done = pool.getCompletedTaskCount();
            System.out.println(line + " " + (done - before) * 1e9 / (System.nanoTime() - since));
        }
        Runtime.getRuntime().halt(0);
    }
}
