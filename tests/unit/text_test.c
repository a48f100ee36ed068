/* What is dropped from the URLs in a thread's name, and what is kept. */
#include "base/text.h"
#include "support/test.h"

static void assert_redacted(const char *name, const char *expected)
{
    g_autofree char *text = g_strdup(name);
    text_redact_urls(text);
    assert_string_equal(text, expected);
}

static void credentials_and_queries_are_dropped(void **)
{
    assert_redacted("get https://bob:pw@shop/cart?token=pw #2", "get https://shop/cart #2");
    assert_redacted("redis://:p@w@cache:6379", "redis://cache:6379");
    assert_redacted("amqp://bob:p/w?x@broker/orders", "amqp://broker/orders");
    assert_redacted("https://shop?mail=bob@pw", "https://shop");
    assert_redacted("https://shop/#access_token=pw", "https://shop/");
    assert_redacted("GET /login?password=pw HTTP/1.1", "GET /login HTTP/1.1");
    assert_redacted("exec-1 /cart;jsessionid=pw", "exec-1 /cart");
    assert_redacted("jdbc:h2:mem:shop;PASSWORD=pw", "jdbc:h2:mem:shop");
    assert_redacted("jdbc:oracle:thin:bob/pw@db:1521", "jdbc:oracle:thin:@db:1521");
}

static void other_names_are_kept(void **)
{
    static const char *const names[] = {
        "https://shop:8443/users/@bob",
        "http://[::1]/users/@bob",
        "Transport: tcp:///10.0.0.1:4242@61616",
        "qtp1-17-acceptor-0@1f-ServerConnector@2e{HTTP/1.1, (http/1.1)}{0.0.0.0:8080}",
        "client/orders#3-1",
        "worker#1[state=idle]",
        "jdbc:",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_redacted(names[i], names[i]);
}

static void a_plain_name_needs_no_cleaning(void **)
{
    static const char *const pieces[] = {"jdbc", ":", "/", "//", "?", "=",    ";",    "#",
                                         "@",    " ", "a", "7",  "-", "\033", "\x7f", "\xe9"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned plain = 0;
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) name = g_string_new(nullptr);
        for (int left = g_rand_int_range(random, 1, 9); left > 0; left--)
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        if (!text_is_plain_name(name->str, name->len))
            continue;
        plain++;
        g_autofree char *safe = text_sanitise(name->str, name->len);
        assert_redacted(safe, name->str);
    }
    assert_true(plain > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(credentials_and_queries_are_dropped),
                                       cmocka_unit_test(other_names_are_kept),
                                       cmocka_unit_test(a_plain_name_needs_no_cleaning)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
