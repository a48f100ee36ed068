/** What the samples with virtual threads share. */
final class Virtual {
    private Virtual() {}

    /** Fixes the number of carriers, whatever the host's cores. Call it before the first thread. */
    static void carriers(int count) {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", Integer.toString(count));
    }

    static Thread start(String name, Sample.Action action) {
        return Thread.ofVirtual().name(name).start(() -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new IllegalStateException(name + " failed", e);
            }
        });
    }

    static boolean rests(Thread thread) {
        return thread.getState() != Thread.State.RUNNABLE;
    }

    static void awaitRest(Thread thread) {
        Sample.await(thread.getName(), () -> rests(thread));
    }

    static boolean isIn(Thread thread, String classAndMethod) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if ((frame.getClassName() + "." + frame.getMethodName()).endsWith(classAndMethod)) {
                return true;
            }
        }
        return false;
    }
}
