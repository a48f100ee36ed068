import java.util.concurrent.Callable;

/** The subtask of several samples: a database query that takes 100 ms. */
final class ProfileQuery implements Callable<String> {
    private final String user;

    ProfileQuery(String user) {
        this.user = user;
    }

    @Override
    public String call() {
        Sample.pause(100);
        return "profile of " + user;
    }
}
