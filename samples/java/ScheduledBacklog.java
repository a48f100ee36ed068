import java.util.concurrent.*;

/**
 * Two threads are to poll 40 feeds every second, at 200 ms each, so the polls are ever more overdue.
 * The twin has a far longer queue, but of tasks that are not yet due.
 */
public class ScheduledBacklog {
    static void pollFeed() {
        Sample.pause(200);
    }

    public static void main(String[] args) {
        boolean sick = Sample.startSick(args);
        ScheduledThreadPoolExecutor pollers = new ScheduledThreadPoolExecutor(2, Sample.named("feed-poller"));
        int feeds = sick ? 40 : 4;
        for (int i = 0; i < feeds; i++) {
            pollers.scheduleAtFixedRate(ScheduledBacklog::pollFeed, i * 1000 / feeds, 1000, TimeUnit.MILLISECONDS);
        }
        if (sick) {
            Sample.await("overdue polls",
                    () -> ((Delayed) pollers.getQueue().peek()).getDelay(TimeUnit.MILLISECONDS) < -1500);
        } else {
            for (int i = 0; i < 1000; i++) {
                pollers.schedule(ScheduledBacklog::pollFeed, 24 + i, TimeUnit.HOURS);
            }
            Sample.await("the first polls", () -> pollers.getCompletedTaskCount() >= feeds);
        }
        Sample.ready();
    }
}
