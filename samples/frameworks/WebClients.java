import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Loopback load for the server samples. */
final class WebClients {
    private static final byte[] REQUEST = "GET /stock HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII);

    /** The JDK closes a socket that becomes unreachable. */
    private static final List<Socket> WAITING = new ArrayList<>();

    private WebClients() {}

    /** Sends requests and leaves their connections open. */
    static void pileUp(int port, int requests) throws IOException {
        for (int i = 0; i < requests; i++) {
            WAITING.add(send(port));
        }
    }

    /** Sends 40 requests a second from now on, and returns once the first few are answered. */
    static void steady(int port) throws Exception {
        get(port); // The first request loads classes, which would leave a backlog.
        Sample.steady(Sample.fixedPool("client", 8), 25, () -> get(port));
    }

    private static String get(int port) throws IOException {
        try (Socket socket = send(port)) {
            String response = new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
            if (!response.startsWith(" 200", "HTTP/1.1".length())) {
                throw new IOException("unexpected response: " + response);
            }
            return response;
        }
    }

    private static Socket send(int port) throws IOException {
        Socket socket = Sample.connect(port);
        socket.getOutputStream().write(REQUEST);
        return socket;
    }
}
