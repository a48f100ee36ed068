/* The verdict on each program of samples/frameworks. An argument selects samples: 'Tomcat*'. */
#include "live/verdicts.h"

static void check_pool(json_t *pool, int threads, int busy, int max)
{
    assert_string_equal(json_text_at(pool, "grouped_by"), "executor");
    assert_int_equal(json_integer_at(pool, "threads"), threads);
    assert_int_equal(json_integer_at(pool, "busy"), busy);
    assert_int_equal(json_integer_at(pool, "max"), max);
}

static void tomcat_is_measured(json_t *report)
{
    json_t *pool = verdict_pool(report, "http-nio-*-exec");
    check_pool(pool, 8, 8, 8);
    assert_int_equal(json_integer_at(pool, "core"), 2);
    assert_int_equal(json_integer_at(pool, "queued"), 12);
}

static void tomcat_grows_first(json_t *report)
{
    assert_null(json_find(json_at(report, "findings"), "rule", "max-unreachable"));
}

static void jetty_is_measured(json_t *report)
{
    json_t *pool = verdict_pool(report, "qtp*");
    check_pool(pool, 12, 9, 12);
    assert_true(json_integer_at(pool, "queued") >= 10);
}

static void jboss_is_measured(json_t *report)
{
    json_t *pool = verdict_pool(report, "default task");
    check_pool(pool, 8, 8, 8);
    assert_int_equal(json_integer_at(pool, "queued"), 12);
}

static void loop_group_is_one_pool(json_t *report)
{
    assert_int_equal(json_integer_at(verdict_pool(report, "nioEventLoopGroup-3"), "threads"), 2);
}

// clang-format off
static const struct verdict verdicts[] = {
    {"TomcatServer sick", CRITICAL("pool-saturated"), .pools = "http-nio-*-exec", "StockServlet.doGet",
     .every_jdk = true, .inspect = tomcat_is_measured},
    {"TomcatServer healthy", .every_jdk = true, .inspect = tomcat_grows_first},
    {"JettyServer sick", "pool-saturated", .pools = "qtp*", "StockHandler.handle", .inspect = jetty_is_measured},
    {"JettyServer healthy", .every_jdk = true},
    {"JbossPool sick", CRITICAL("pool-saturated"), .pools = "default task", "JbossPool.lookUpStock", .inspect = jboss_is_measured},
    HEALTHY("JbossPool"),
    {"NettyServer sick", WARNING("event-loop-blocked"), .pools = "nioEventLoopGroup-3", "StockHandler.channelRead0,sleep",
     .threads = 1, .every_jdk = true, .inspect = loop_group_is_one_pool},
    {"NettyServer self", STARVED, "nioEventLoopGroup-3", "StockHandler.channelRead0,closes the cycle",
     .also = "event-loop-blocked", .threads = 1},
    {"NettyServer leak", WARNING("thread-local-leak"), .pools = "nioEventLoopGroup-3", "RequestContext"},
    {"NettyServer healthy", .every_jdk = true},
    {"MdcLeak sick", WARNING("thread-local-leak"), "proven", "request-worker", "MDC", .every_jdk = true},
    HEALTHY("MdcLeak"),
    {"HikariLeak sick", WARNING("resource-exhausted"), .pools = "order-worker", "orders-db,findOrderCarelessly",
     .threads = 4, .every_jdk = true},
    {"HikariLeak nested", WARNING("resource-exhausted"), .pools = "order-worker", "orders-db,hold", .also = "pool-starved"},
    {"HikariLeak queued", WARNING("resource-exhausted"), .pools = "order-worker", "orders-db,queue",
     .also = "pool-starved,pool-saturated"},
    HEALTHY("HikariLeak"),
    {"ObjectPoolExhausted sick", WARNING("resource-exhausted"), .pools = "session-worker", "loadSessionCarelessly", .threads = 6},
    HEALTHY("ObjectPoolExhausted"),
};
// clang-format on

/** Not every distribution has all of the libraries. */
static const char *missing_jar(void)
{
    char *list = nullptr;
    if (!g_file_get_contents(SOURCE_DIR "/samples/frameworks/jars", &list, nullptr, nullptr))
        return "the list of jars";
    for (char **jar = g_strsplit(g_strchomp(list), "\n", -1); *jar; jar++)
        if (!g_file_test(*jar, G_FILE_TEST_EXISTS))
            return *jar;
    return nullptr;
}

int main(int, char **argv)
{
    const char *jar = missing_jar();
    if (jar)
        return skip_all_because("%s is missing", jar);
    return verdicts_run(verdicts, G_N_ELEMENTS(verdicts), 11, argv[1]);
}
