/* What only a C program can ask of via_reader. */
#include <viaduct/io.h>

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define PATH "test_io_reader.xyz"
#define ATOMS 10000
#define FRAMES 3

static const char *const path = PATH;

/* Atom i of frame f is at (i + 0.5, f, 0), with a charge of -i. */
static int write_trajectory(void **state)
{
    (void)state;
    FILE *file = fopen(path, "w");
    if (!file)
        return -1;
    for (int frame = 0; frame < FRAMES; frame++) {
        (void)fprintf(file, "%d\nProperties=species:S:1:pos:R:3:q:I:1\n", ATOMS);
        for (int i = 0; i < ATOMS; i++)
            (void)fprintf(file, "%s %d.5e0 %d 0 %d\n", i % 2 ? "H" : "O", i, frame, -i);
    }
    return fclose(file);
}

static int remove_trajectory(void **state)
{
    (void)state;
    return remove(path);
}

static via_reader *open_reader(via_reader_desc desc)
{
    via_reader *reader = NULL;
    desc.struct_size = sizeof desc;
    desc.paths = &path;
    assert_int_equal(via_reader_open(&desc, &reader), VIA_OK);
    return reader;
}

static const via_particle_batch *next_batch(via_reader *reader)
{
    const via_particle_batch *batch = NULL;
    assert_int_equal(via_reader_next(reader, &batch), VIA_OK);
    return batch;
}

static void check_rest(via_reader *reader, size_t taken, int frame)
{
    for (const via_particle_batch *batch = NULL; (batch = next_batch(reader))->count != 0;) {
        assert_in_range(batch->count, 1, VIA_READER_BATCH);
        for (size_t i = 0; i < batch->count; i++, taken++)
            assert_true(batch->roles[0][i] == (double)taken + 0.5 && batch->roles[1][i] == frame);
    }
    assert_int_equal(taken, ATOMS);
    assert_int_equal(next_batch(reader)->count, 0);
}

static void counting_frames_keeps_the_place(void **state)
{
    (void)state;
    via_reader *reader = open_reader((via_reader_desc){0});
    size_t taken = next_batch(reader)->count;
    uint64_t frames = 0;
    assert_int_equal(via_reader_count_frames(reader, &frames), VIA_OK);
    assert_int_equal(frames, FRAMES);
    assert_int_equal(via_reader_seek(reader, FRAMES), VIA_ERROR_OUT_OF_RANGE);
    check_rest(reader, taken, 0);

    for (int frame = FRAMES - 1; frame >= 0; frame--) {
        assert_int_equal(via_reader_seek(reader, (uint64_t)frame), VIA_OK);
        assert_int_equal(via_reader_get_info(reader)->frame, frame);
        check_rest(reader, 0, frame);
    }
    via_reader_close(reader);
}

static void attributes_are_found_and_skipped(void **state)
{
    (void)state;
    via_reader *reader = open_reader((via_reader_desc){.frame = 1});
    uint32_t attribute = 0;
    uint32_t component = 0;
    assert_int_equal(via_reader_find(reader, "pos[3]", &attribute, &component),
                     VIA_ERROR_NOT_FOUND);
    assert_non_null(strstr(via_error_message(), "'species', 'pos', 'q'"));
    assert_int_equal(via_reader_find(reader, "mass", &attribute, &component), VIA_ERROR_NOT_FOUND);
    assert_int_equal(via_reader_find(reader, "POS[2]", &attribute, &component), VIA_OK);
    assert_true(attribute == 1 && component == 2);
    assert_int_equal(via_reader_skip(reader, attribute), VIA_OK);
    assert_int_equal(via_reader_skip(reader, 3), VIA_ERROR_OUT_OF_RANGE);

    static double values[VIA_READER_BATCH];
    const via_particle_batch *batch = next_batch(reader);
    assert_null(batch->attributes[1]);
    assert_int_equal(via_reader_get_values(reader, 1, 0, values), VIA_ERROR_OUT_OF_RANGE);
    assert_int_equal(via_reader_get_values(reader, 2, 0, values), VIA_OK);
    assert_true(values[7] == -7);

    const via_attribute *species = &via_reader_get_info(reader)->attributes[0];
    assert_string_equal(species->labels[((const uint32_t *)batch->attributes[0])[1]], "H");
    check_rest(reader, batch->count, 1);
    via_reader_close(reader);
}

static via_status stop_after_half(void *user, double fraction)
{
    *(double *)user = fraction;
    return fraction > 0.5 ? VIA_ERROR_TIMEOUT : VIA_OK;
}

static void progress_can_stop_a_read(void **state)
{
    (void)state;
    double fraction = 0;
    via_reader *reader =
        open_reader((via_reader_desc){.progress = stop_after_half, .user = &fraction});
    size_t count = next_batch(reader)->count;
    assert_true(fraction == (double)count / ATOMS);

    const via_particle_batch *batch = NULL;
    assert_int_equal(via_reader_next(reader, &batch), VIA_ERROR_TIMEOUT);
    assert_int_equal(via_reader_next(reader, &batch), VIA_ERROR_FILE);
    assert_int_equal(via_reader_seek(reader, 0), VIA_OK);
    assert_int_equal(next_batch(reader)->count, count);
    via_reader_close(reader);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    via_reader *reader = NULL;
    via_numbers *numbers = NULL;
    const char *const with_a_pipe[] = {PATH, "-"};
    assert_int_equal(via_reader_open(NULL, &reader), VIA_ERROR_INVALID_ARGUMENT);
    assert_int_equal(
        via_reader_open(&VIA_DESC(via_reader_desc, .paths = with_a_pipe, .path_count = 2), &reader),
        VIA_ERROR_FILE);
    assert_null(reader);
    assert_int_equal(via_reader_seek(NULL, 0), VIA_ERROR_INVALID_ARGUMENT);
    assert_int_equal(via_numbers_read(NULL, &numbers), VIA_ERROR_INVALID_ARGUMENT);
    assert_int_equal(via_numbers_read(&VIA_DESC(via_numbers_desc, .list = "1,x"), &numbers),
                     VIA_ERROR_INVALID_ARGUMENT);
    assert_null(numbers);

    size_t count = 0;
    void *const arrays[3] = {&count, &count, &count};
    reader = open_reader((via_reader_desc){.frame = 0});
    assert_int_equal(via_reader_fill(reader, arrays, 1, &count), VIA_ERROR_INVALID_ARGUMENT);
    assert_int_equal(via_reader_fill(reader, arrays, ATOMS, &count), VIA_ERROR_UNSUPPORTED);
    check_rest(reader, 0, 0);
    via_reader_close(reader);
}

/* It takes the environment's locale, as a host program may. */
int main(void)
{
    (void)setlocale(LC_ALL, "");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_frames_keeps_the_place),
        cmocka_unit_test(attributes_are_found_and_skipped),
        cmocka_unit_test(progress_can_stop_a_read),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, write_trajectory, remove_trajectory);
}
