import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A handler makes a blocking call on one of the two I/O event loops. The twin schedules its answer
 * instead. Mode "leak" is the twin, but leaves each request's state in a FastThreadLocal. In mode
 * "self" the handler waits for a task that it gave to its own loop.
 */
public class NettyServer {
    static final class RequestContext {
        final String token = "s3cr3t-token";
        final String client;

        RequestContext(String client) {
            this.client = client;
        }
    }

    static final FastThreadLocal<RequestContext> CURRENT = new FastThreadLocal<>();

    @ChannelHandler.Sharable
    static final class StockHandler extends SimpleChannelInboundHandler<ByteBuf> {
        private final String mode;

        StockHandler(String mode) {
            this.mode = mode;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf request) throws InterruptedException {
            CURRENT.set(new RequestContext(context.channel().remoteAddress().toString()));
            if (mode.equals("sick")) {
                Thread.sleep(Sample.FOREVER);
            }
            if (mode.equals("self")) {
                CompletableFuture.supplyAsync(() -> "in stock", context.executor()).join();
            }
            context.executor().schedule(() -> respond(context), 100, TimeUnit.MILLISECONDS);
            if (!mode.equals("leak")) {
                CURRENT.remove();
            }
        }

        private void respond(ChannelHandlerContext context) {
            ByteBuf response = Unpooled.copiedBuffer("HTTP/1.0 200 OK\r\n\r\nin stock\n", StandardCharsets.US_ASCII);
            context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "leak", "self");
        Channel listener = new ServerBootstrap()
                .group(new NioEventLoopGroup(1), new NioEventLoopGroup(2))
                .channel(NioServerSocketChannel.class)
                .childHandler(new StockHandler(mode))
                .bind(Sample.LOOPBACK, 0).sync().channel();
        int port = ((InetSocketAddress) listener.localAddress()).getPort();
        if (mode.equals("sick") || mode.equals("self")) {
            // The loops take connections in turn, so the second one starts and stays idle.
            WebClients.pileUp(port, 1);
            Sample.connect(port).close();
            Sample.awaitThreads("nioEventLoopGroup", 1, mode.equals("sick") ? "Thread.sleep" : "CompletableFuture.join");
            Sample.awaitThreads("nioEventLoopGroup", 2, "NioEventLoop.select");
        } else {
            WebClients.steady(port);
        }
        Sample.ready();
    }
}
