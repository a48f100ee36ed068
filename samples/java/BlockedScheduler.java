import java.util.concurrent.*;

/**
 * The scheduler's only thread waits for a monitor that a hanging thread outside any pool holds, so
 * no heartbeat goes out. The twin's reloader holds the monitor only briefly.
 */
public class BlockedScheduler {
    static final class Settings {
        synchronized void reload(long millis) throws InterruptedException {
            Thread.sleep(millis);
        }

        synchronized String nodeName() {
            return "node-1";
        }
    }

    static final Settings SETTINGS = new Settings();

    static void sendHeartbeat() {
        SETTINGS.nodeName();
    }

    public static void main(String[] args) {
        boolean sick = Sample.startSick(args);
        Sample.every("settings-reloader", 100, () -> SETTINGS.reload(sick ? Sample.FOREVER : 2));
        Sample.awaitThreads("settings-reloader", 1, "Thread.sleep");

        ScheduledThreadPoolExecutor scheduler =
                new ScheduledThreadPoolExecutor(1, Sample.named("heartbeat-scheduler"));
        for (int peer = 0; peer < 3; peer++) {
            scheduler.scheduleAtFixedRate(BlockedScheduler::sendHeartbeat, 0, 100, TimeUnit.MILLISECONDS);
        }
        if (sick) {
            Sample.awaitThreads("heartbeat-scheduler", 1, "Settings.nodeName");
        } else {
            Sample.await("the first heartbeats", () -> scheduler.getCompletedTaskCount() >= 6);
        }
        Sample.ready();
    }
}
