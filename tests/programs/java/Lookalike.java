import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * A thread that changes, but always stops at the same stack address. The line "turn" moves it to a
 * twin method, and "replace" puts a new thread in its place.
 */
public class Lookalike {
    static volatile boolean ending;
    static volatile int naps;

    static void nap() {
        try {
            naps++;
            Thread.sleep(Sample.FOREVER);
        } catch (InterruptedException woken) {
            // That is how it is told to go on.
        }
    }

    static void left() {
        nap();
    }

    static void right() {
        nap();
    }

    static void takeTurns() {
        for (int turn = 0; !ending; turn++) {
            if (turn % 2 == 0) {
                left();
            } else {
                right();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread sleeper = Sample.thread("sleeper", Lookalike::takeTurns);
        Sample.awaitThreads("sleeper", 1, "Thread.sleep");
        Sample.announce();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            int before = naps;
            ending = line.equals("replace");
            sleeper.interrupt();
            if (ending) {
                sleeper.join();
                ending = false;
                sleeper = Sample.thread("sleeper", Lookalike::takeTurns);
            }
            Sample.await("the next nap", () -> naps > before);
            Sample.awaitThreads("sleeper", 1, "Thread.sleep");
            System.out.println("done");
        }
        Runtime.getRuntime().halt(0);
    }
}
