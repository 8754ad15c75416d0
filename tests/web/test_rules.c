/* The server's pure parts: who is let in, and how quality follows a model of a link. */
#include "os/clock.h"
#include "tests/unit/unit.h"
#include "view/web/access.h"
#include "view/web/flow.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

static void addresses_are_read_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        via_address wanted;
    } good[] = {
        {"0", {"", 0}},
        {"65535", {"", 65535}},
        {"node-7.example:80", {"node-7.example", 80}},
        {"0.0.0.0:8000", {"0.0.0.0", 8000}},
        {"[::1]:9", {"::1", 9}},
    };
    static const char *const bad[] = {"",      "65536", "-1",     "80x",
                                      "host",  "host:", ":80",    "::1:80",
                                      "[]:80", "[::1]", "a b:80", "99999999999999999999"};
    via_address address;
    for (size_t i = 0; i < VIA_COUNT(good); i++) {
        assert_ok(via_address_parse(good[i].text, &address));
        assert_string_equal(address.host, good[i].wanted.host);
        assert_int_equal(address.port, good[i].wanted.port);
    }
    for (size_t i = 0; i < VIA_COUNT(bad); i++)
        assert_int_equal(via_address_parse(bad[i], &address), VIA_ERROR_INVALID_ARGUMENT);
}

static void only_our_token_host_and_origin_pass(void **state)
{
    (void)state;
    static const struct {
        const char *token;
        const char *host;
        const char *origin;
        bool any_address;
        bool passes;
    } cases[] = {
        {TOKEN, "127.0.0.1:80", "", false, true},
        {TOKEN, "LocalHost:9000", "http://LocalHost:9000", false, true},
        {TOKEN, "[::1]:1", "", false, true},
        {TOKEN, "node7", "", true, true},
        {TOKEN, "192.0.2.1:80", "", true, true},
        {TOKEN, "192.0.2.1:80", "", false, false},
        {TOKEN, "other.example:80", "", true, false},
        {TOKEN, "localhost.other.example", "", true, false},
        {TOKEN, "127.0.0.1.other.example", "", true, false},
        {TOKEN, "localhost:80@other.example", "", true, false},
        {TOKEN, "", "", true, false},
        {TOKEN, "localhost:80", "http://localhost:81", false, false},
        {TOKEN, "localhost:80", "http://localhost:80.other.example", false, false},
        {TOKEN, "localhost:80", "null", false, false},
        {"", "localhost", "", false, false},
        {TOKEN "0", "localhost", "", false, false},
        {"0123456789abcdef0123456789abcde", "localhost", "", false, false},
        {"1123456789abcdef0123456789abcdef", "localhost", "", false, false},
        {"0123456789abcdef0123456789abcdee", "localhost", "", false, false},
    };
    for (size_t i = 0; i < VIA_COUNT(cases); i++) {
        via_access_rules rules = {TOKEN, "node7", cases[i].any_address};
        bool passes = !via_access_refusal(&rules, cases[i].token, cases[i].host, cases[i].origin);
        require(passes == cases[i].passes, "case %zu", i);
    }
}

/* Each level makes a picture two thirds of the size. Returns how long the last one took. */
static uint64_t carry_pictures(via_flow *flow, uint64_t round_trip_ms, uint64_t best_picture_ms)
{
    static uint64_t now = 1;
    uint64_t taken = 0;
    for (int i = 0; i < 400; i++) {
        uint32_t ping = via_flow_send_ping(flow, now);
        via_flow_receive(flow, ping, 0, now += round_trip_ms * VIA_NS_PER_MS);

        taken = best_picture_ms * VIA_NS_PER_MS;
        for (uint32_t level = 0; level < flow->level; level++)
            taken = taken * 2 / 3;
        uint32_t id = via_flow_send_picture(flow, flow->level, now, now);
        via_flow_receive(flow, id, 0, now += round_trip_ms * VIA_NS_PER_MS + taken);
        assert_int_equal(flow->in_flight, 0);
    }
    return taken / VIA_NS_PER_MS;
}

static void quality_follows_the_bandwidth_and_not_the_distance(void **state)
{
    (void)state;
    via_flow flow = {0};
    (void)carry_pictures(&flow, 300, 5);
    assert_int_equal(flow.level, 0);
    assert_in_range(carry_pictures(&flow, 40, 200), 12, 35);
    (void)carry_pictures(&flow, 40, 100000);
    assert_int_equal(flow.level, VIA_QUALITY_LEVELS - 1);
    (void)carry_pictures(&flow, 40, 5);
    assert_int_equal(flow.level, 0);
}

static void a_slow_browser_and_a_hiccup_cost_no_quality(void **state)
{
    (void)state;
    via_flow flow = {.round_trip_ns = VIA_NS_PER_MS};
    uint64_t now = 1;
    for (int i = 0; i < 100; i++) {
        uint64_t held = 300 * VIA_NS_PER_MS;
        uint64_t carried = (i % 5 < 2 ? 100 : 5) * VIA_NS_PER_MS;
        uint32_t id = via_flow_send_picture(&flow, flow.level, now, now);
        via_flow_receive(&flow, id, held, now += held + carried);
        assert_int_equal(flow.level, 0);
        assert_int_equal(flow.delay_ns, held + carried);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_or_refused),
        cmocka_unit_test(only_our_token_host_and_origin_pass),
        cmocka_unit_test(quality_follows_the_bandwidth_and_not_the_distance),
        cmocka_unit_test(a_slow_browser_and_a_hiccup_cost_no_quality),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
