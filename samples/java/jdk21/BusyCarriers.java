import java.util.concurrent.*;

/**
 * A virtual thread that computes never leaves its carrier, and the requests behind it cannot run.
 * The twin computes on a platform thread.
 */
public class BusyCarriers {
    static volatile long digest;

    static void hashForever() {
        while (true) {
            digest = digest * 31 + 7;
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        Virtual.carriers(1);
        (sick ? Thread.ofVirtual() : Thread.ofPlatform()).name("hasher").start(BusyCarriers::hashForever);
        Sample.await("the loop", () -> digest != 0);
        ThreadFactory requests = Thread.ofVirtual().name("request-", 1).factory();
        Runnable request = () -> Sample.pause(30);
        for (int i = 0; i < 20; i++) {
            requests.newThread(request).start();
        }
        Sample.every("traffic", 20, () -> requests.newThread(request).start());
        Sample.ready();
    }
}
