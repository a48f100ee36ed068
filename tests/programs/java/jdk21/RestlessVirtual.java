/** As Restless, with the classes of this folder in reach. */
public class RestlessVirtual {
    public static void main(String[] args) throws Exception {
        Restless.main(args);
    }
}
