import java.util.concurrent.Phaser;

/** Two threads that deadlock on native mutexes. The argument is the library built from jni_wait.c. */
public class JniWait {
    static native void claim(int device);

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Phaser bothHoldOne = new Phaser(3);
        for (int i = 0; i < 2; i++) {
            int own = i;
            new Thread(() -> {
                claim(own);
                bothHoldOne.arriveAndAwaitAdvance();
                claim(1 - own);
            }, "driver-" + i).start();
        }
        bothHoldOne.arriveAndAwaitAdvance();
        System.out.println("ready");
        System.in.read();
        System.exit(0);
    }
}
