/* viaduct.hpp. cmocka leaves a failed test by longjmp, which only leaks here. */
#include <viaduct/viaduct.hpp>

extern "C" {
#include "tests/unit/unit.h"
}

#include <cstring>

namespace
{

unsigned logged_errors;

void count_errors(void * /*user*/, via_log_level level, const char * /*message*/)
{
    logged_errors += level == VIA_LOG_ERROR;
}

via_bridge_desc choices(via_api api)
{
    via_bridge_desc desc = unit_bridge;
    desc.api = api;
    desc.log = count_errors;
    logged_errors = 0;
    return desc;
}

template <class Work> via_status status_of(Work work)
{
    try {
        work();
    } catch (const via::error &error) {
        assert_true(std::strlen(error.what()) > 0);
        return error.status();
    }
    return VIA_OK;
}

void write_word(via_bridge *bridge, void *to, uint32_t word, via_stream stream = nullptr)
{
    via::check(via_memory_write(bridge, to, &word, sizeof word, stream));
}

uint32_t read_word(via_bridge *bridge, const void *from)
{
    uint32_t word = 0;
    via::check(via_memory_read(bridge, from, &word, sizeof word, nullptr));
    return word;
}

void handles_own_their_objects_and_their_bridge(void ** /*state*/)
{
    via::buffer<uint32_t> outliving;
    via_resource first{};
    {
        via::bridge bridge(choices(VIA_API_NONE));
        via::buffer<uint32_t> words(bridge, 5);
        first = words;
        words = via::buffer<uint32_t>(bridge, 7);
        outliving = std::move(words);
    }
    assert_int_equal(outliving.size(), 7);
    assert_int_equal(logged_errors, 0);
    assert_int_equal(via_resource_wait(outliving.get_bridge(), first), VIA_ERROR_STALE_HANDLE);
}

void a_failure_throws_its_status(void ** /*state*/)
{
    via::bridge bridge(choices(VIA_API_NONE));
    assert_int_equal(status_of([&] { via::buffer<char> empty(bridge, 0); }),
                     VIA_ERROR_INVALID_ARGUMENT);
    assert_int_equal(status_of([&] { via::buffer<double> huge(bridge, SIZE_MAX / 4); }),
                     VIA_ERROR_LIMIT);
    assert_int_equal(status_of([] { via::buffer<char>().map(); }), VIA_ERROR_INVALID_ARGUMENT);

    via::buffer<char> bytes(bridge, 1);
    auto held = bytes.map();
    assert_int_equal(status_of([&] { bytes.map(); }), VIA_ERROR_ALREADY_MAPPED);
    held.end();
}

void a_map_lasts_for_its_scope(void ** /*state*/)
{
    via::bridge bridge(choices(VIA_API_NONE));
    via::stream stream(bridge);
    via::buffer<uint32_t> one(bridge, 1);
    via::buffer<uint32_t> other(bridge, 1);
    {
        via::map both(bridge, {{one, VIA_DISCARD}, {other, VIA_DISCARD}}, stream);
        write_word(bridge, both[0].pointer, 11, stream);
        write_word(bridge, both[1].pointer, 22, stream);
    }
    assert_int_equal(read_word(bridge, one.map(VIA_READ)), 11);

    auto early = other.map(VIA_READ);
    early.end();
    assert_int_equal(read_word(bridge, other.map(VIA_READ)), 22);
    early.end();
    assert_int_equal(logged_errors, 0);
}

void an_exception_publishes_no_frame(void ** /*state*/)
{
    via::bridge bridge(choices(VIA_API_NONE));
    auto slot = via::sized<via_buffer_desc>();
    slot.size = sizeof(uint32_t);
    via_ring_desc desc{};
    desc.buffer = &slot;
    via::ring ring(bridge, desc);

    assert_int_equal(status_of([&] {
                         via::ring_map frame(ring);
                         via::check(via_error_set(VIA_ERROR_DRIVER, "a launch failed"));
                     }),
                     VIA_ERROR_DRIVER);
    assert_false(static_cast<bool>(via::ring_take(ring)));

    for (uint32_t word = 1; word <= 5; word++) {
        write_word(bridge, via::ring_map(ring).mapping.pointer, word);
        via::ring_take frame(ring);
        via::map mapped(bridge, {{frame.slot.resource, VIA_READ}});
        assert_int_equal(read_word(bridge, mapped[0].pointer), word);
    }
    assert_int_equal(logged_errors, 0);
}

void a_frame_of_two_members_is_published_whole(void ** /*state*/)
{
    via::bridge bridge(choices(VIA_API_NONE));
    auto word = via::sized<via_buffer_desc>();
    word.size = sizeof(uint32_t);
    const via_ring_member members[] = {{&word, nullptr}, {&word, nullptr}};
    via_ring_desc desc{};
    desc.members = members;
    desc.member_count = 2;
    via::ring ring(bridge, desc);

    auto produce = [&](uint32_t first, via_status failure) {
        via::ring_acquire frame(ring);
        via::map mapped(
            bridge, {{frame.slot.members[0], VIA_DISCARD}, {frame.slot.members[1], VIA_DISCARD}});
        write_word(bridge, mapped[0].pointer, first);
        via::check(failure);
        write_word(bridge, mapped[1].pointer, first + 1);
    };
    assert_int_equal(status_of([&] { produce(1, VIA_ERROR_DRIVER); }), VIA_ERROR_DRIVER);
    via::ring_acquire(ring).abandon();
    produce(5, VIA_OK);

    via::ring_take frame(ring);
    assert_int_equal(frame.slot.frame, 1);
    for (uint32_t i = 0; i < 2; i++)
        assert_int_equal(
            read_word(bridge, via::map(bridge, {{frame.slot.members[i], VIA_READ}})[0].pointer),
            5 + i);
    assert_int_equal(logged_errors, 0);
}

void a_vulkan_use_that_is_not_committed_is_cancelled(void ** /*state*/)
{
    via::bridge bridge(choices(VIA_API_VULKAN));
    via::buffer<uint32_t> words(bridge, 1);
    via_vk_access access{};
    access.resource = words;
    {
        via::vk_use use(bridge, {access});
        assert_non_null(use->signal_semaphore);
        assert_int_equal(status_of([&] { words.map(); }), VIA_ERROR_IN_GRAPHICS);
    }
    {
        via_vk_access2 access2{};
        access2.resource = words;
        via::vk_use2 use(bridge, {access2});
        assert_int_equal(status_of([&] { use.commit(); }), VIA_ERROR_INCOMPLETE_USE);
    }
    assert_int_equal(read_word(bridge, words.map()), 0);
    assert_int_equal(logged_errors, 2);
}

void a_buffer_keeps_its_view_and_opengl_uses_it(void ** /*state*/)
{
    via_bridge_desc bridge = choices(VIA_API_OPENGL);
    bridge.flags |= VIA_BRIDGE_ALLOW_STAGED; /* all that Wine has */
    via_view_desc desc{};
    desc.bridge = &bridge;
    desc.flags = VIA_VIEW_HEADLESS;
    via::buffer<via_point> points(via::view(desc).get_bridge(), 3);
    assert_int_not_equal(points.gl_name(), 0);
    {
        via::gl_use use(points, VIA_READ);
        assert_int_equal(status_of([&] { points.map(); }), VIA_ERROR_IN_GRAPHICS);
    }
    assert_int_equal(status_of([&] { points.map(); }), VIA_OK);
    assert_int_equal(logged_errors, 1);
}

} // namespace

int main(int count, char **arguments)
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(handles_own_their_objects_and_their_bridge),
        cmocka_unit_test(a_failure_throws_its_status),
        cmocka_unit_test(a_map_lasts_for_its_scope),
        cmocka_unit_test(an_exception_publishes_no_frame),
        cmocka_unit_test(a_frame_of_two_members_is_published_whole),
        cmocka_unit_test(a_vulkan_use_that_is_not_committed_is_cancelled),
        cmocka_unit_test(a_buffer_keeps_its_view_and_opengl_uses_it),
    };
    unit_choose_bridge(count, arguments);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
