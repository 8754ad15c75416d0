/* The public functions of via_reader. */
#include "base/descriptor.h"
#include "io/reader/fill.h"
#include "io/reader/geography.h"
#include "io/reader/series.h"
#include "io/roles/roles.h"
#include "os/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define POLE 90
#define HALF_TURN 180
#define NEEDLE 100 /* times as tall as it is wide */

struct via_reader {
    series series;
    char *columns;
    open_file file;
    cursor cursor;
    bool failed;
    projection map; /* one for all frames */
    via_reader_info info;
};

static void describe(via_reader *reader)
{
    const string_list *shared = &reader->series.warnings;
    for (uint32_t i = 0; i < shared->count; i++)
        io_warn(&reader->cursor.warnings, "%s", shared->texts[i]);
    if (reader->cursor.format)
        io_cursor_describe(&reader->cursor, &reader->info);
}

/* GIS programs call degrees X and Y too. Beside a height in metres, they make a needle. */
static void suspect_degrees(cursor *cursor)
{
    const io_frame *frame = &cursor->frame;
    double least[3] = {INFINITY, INFINITY, INFINITY};
    double most[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t axis = 0; axis < 3; axis++) {
        const via_role_source *source = &frame->roles[VIA_ROLE_POSITION + axis];
        double *values = cursor->roles[VIA_ROLE_POSITION + axis];
        io_column_to_doubles(&frame->columns[source->attribute], source->component, cursor->waiting,
                             values);
        for (size_t i = 0; i < cursor->waiting; i++) {
            least[axis] = fmin(least[axis], values[i]);
            most[axis] = fmax(most[axis], values[i]);
        }
    }

    double width = fmax(most[0] - least[0], most[1] - least[1]);
    if (width > 0 && most[2] - least[2] > NEEDLE * width && fabs(most[0]) <= HALF_TURN &&
        fabs(most[1]) <= POLE && fabs(most[1]) > NEEDLE * width)
        io_frame_warn(frame, "may have degrees for x and y, which were taken as lengths; if so, "
                             "name those columns 'lon' and 'lat'");
}

/* Columns named as degrees sometimes hold projected coordinates, and the reverse. */
static void check_degrees(cursor *cursor)
{
    io_frame *frame = &cursor->frame;
    if (!frame->geographic && !frame->settles_units && frame->roles[VIA_ROLE_POSITION + 2].name &&
        !frame->roles[VIA_ROLE_MASS].name)
        suspect_degrees(cursor);
    if (!frame->geographic)
        return;

    const via_role_source *y = &frame->roles[VIA_ROLE_POSITION + 1];
    double *latitudes = cursor->roles[VIA_ROLE_POSITION + 1];
    size_t beyond = 0;
    io_column_to_doubles(&frame->columns[y->attribute], y->component, cursor->waiting, latitudes);
    for (size_t i = 0; i < cursor->waiting; i++)
        beyond += fabs(latitudes[i]) > POLE;
    if (beyond > cursor->waiting / 2) {
        frame->geographic = false;
        io_frame_warn(frame, "has values beyond %d in '%s', so they were not taken for degrees",
                      POLE, y->name);
    }
}

static via_status go_to(via_reader *reader, frame_place place)
{
    open_file *file = &reader->file;
    if (!file->format || file->path != place.path || !file->format->pass_frame) {
        io_series_close_file(file);
        VIA_TRY(io_series_open_file(&reader->series, place.path, file));
    }
    if (!file->format->pass_frame)
        return VIA_OK;
    file->source.line = place.line;
    return io_source_seek(&file->source, VIA_MAX(place.offset, file->first.offset));
}

static via_status start_frame(via_reader *reader, uint64_t frame, frame_place place)
{
    const char *path = reader->series.files.paths[place.path];
    io_cursor_close(&reader->cursor);
    reader->info = (via_reader_info){.path = path, .format = "", .frame = frame, .time = NAN};

    via_status status = go_to(reader, place);
    if (status == VIA_OK)
        status = io_cursor_open(reader->file.format, &reader->file.source, path,
                                reader->series.desc.decimal, place.index, &reader->cursor);
    reader->cursor.wants_complete = reader->series.desc.complete;
    if (status == VIA_OK)
        status = io_cursor_prepare(&reader->cursor, reader->columns);

    reader->failed = status != VIA_OK;
    if (reader->failed)
        io_cursor_close(&reader->cursor);
    check_degrees(&reader->cursor);
    describe(reader);
    return status;
}

static via_status start(via_reader *reader, const via_reader_desc *desc)
{
    reader->series.desc = *desc;
    VIA_TRY(io_paths_create(desc->paths, VIA_MAX(desc->path_count, 1), &reader->series.warnings,
                            &reader->series.files));
    reader->columns = desc->columns ? io_copy_text(desc->columns) : NULL;
    if (desc->columns && !reader->columns)
        return VIA_NO_MEMORY("a reader");

    VIA_TRY(start_frame(reader, 0, (frame_place){0}));
    return via_reader_seek(reader, desc->frame);
}

via_status via_reader_open(const via_reader_desc *desc, via_reader **reader)
{
    via_reader_desc ours;
    VIA_REQUIRE(reader);
    *reader = NULL;
    VIA_TRY(VIA_READ_DESC(via_reader_desc, &ours, desc));
    VIA_REQUIRE_AS(ours.paths, "paths");
    if ((unsigned)ours.decimal > VIA_DECIMAL_COMMA)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%d is not a via_decimal_mark", ours.decimal);

    via_reader *opened = calloc(1, sizeof *opened);
    if (!opened)
        return VIA_NO_MEMORY("a reader");
    via_status status = start(opened, &ours);
    if (status == VIA_OK)
        *reader = opened;
    else
        via_reader_close(opened);
    return status;
}

void via_reader_close(via_reader *reader)
{
    if (!reader)
        return;
    io_cursor_close(&reader->cursor);
    io_series_close_file(&reader->file);
    io_series_destroy(&reader->series);
    free(reader->columns);
    free(reader);
}

const via_reader_info *via_reader_get_info(const via_reader *reader)
{
    return reader ? &reader->info : NULL;
}

static double progress_of(const io_frame *frame)
{
    if (frame->count == VIA_READER_UNKNOWN || frame->count == 0)
        return io_source_progress(frame->source);
    return fmin((double)frame->taken / (double)frame->count, 1);
}

static via_status read_batch(via_reader *reader)
{
    cursor *cursor = &reader->cursor;
    cursor->batch.count = 0;
    while (cursor->batch.count == 0 && !cursor->ended) {
        VIA_TRY(io_cursor_next(cursor));
        VIA_TRY(io_series_report(&reader->series, progress_of(&cursor->frame)));
    }
    if (cursor->frame.geographic && reader->series.desc.metres)
        io_project(&reader->map, cursor->roles[0], cursor->roles[1], cursor->batch.count);
    return VIA_OK;
}

static via_status check_usable(const via_reader *reader)
{
    VIA_REQUIRE(reader);
    if (reader->failed)
        return VIA_FAIL(VIA_ERROR_FILE, "reading '%s' has failed; seek a frame or close the reader",
                        reader->info.path);
    return VIA_OK;
}

via_status via_reader_next(via_reader *reader, const via_particle_batch **batch)
{
    VIA_REQUIRE(batch);
    VIA_TRY(check_usable(reader));
    via_status status = read_batch(reader);
    reader->failed = status != VIA_OK;
    describe(reader);
    *batch = &reader->cursor.batch;
    return status;
}

static via_status check_fillable(const via_reader *reader, void *const *arrays, size_t capacity)
{
    VIA_TRY(check_usable(reader));
    if (capacity < VIA_READER_BATCH)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the capacity is %zu; it must be at least %d",
                        capacity, VIA_READER_BATCH);

    bool fillable = reader->info.fillable;
    for (uint32_t i = 0; i < reader->info.attribute_count && fillable; i++) {
        VIA_REQUIRE_AS(arrays[i], "arrays[i]");
        fillable = !reader->cursor.unwanted[i];
    }
    if (!fillable)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "'%s' is not fillable, or has an attribute skipped; use via_reader_next",
                        reader->info.path);
    return VIA_OK;
}

via_status via_reader_fill(via_reader *reader, void *const *arrays, size_t capacity, size_t *count)
{
    VIA_REQUIRE(arrays);
    VIA_REQUIRE(count);
    VIA_TRY(check_fillable(reader, arrays, capacity));

    cursor *cursor = &reader->cursor;
    via_status status = VIA_OK;
    for (*count = 0; *count == 0 && !cursor->ended && status == VIA_OK;) {
        status = io_cursor_fill(cursor, arrays, capacity, count);
        if (status == VIA_OK)
            status = io_series_report(&reader->series, progress_of(&cursor->frame));
    }
    cursor->batch.count = 0;
    reader->failed = status != VIA_OK;
    describe(reader);
    return status;
}

static via_status check_attribute(const via_reader *reader, uint32_t attribute)
{
    VIA_TRY(check_usable(reader));
    if (attribute >= reader->info.attribute_count)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "'%s' has %u attributes, so none has the index %u",
                        reader->info.path, reader->info.attribute_count, attribute);
    return VIA_OK;
}

via_status via_reader_skip(via_reader *reader, uint32_t attribute)
{
    VIA_TRY(check_attribute(reader, attribute));
    io_cursor_skip(&reader->cursor, attribute);
    return VIA_OK;
}

via_status via_reader_find(const via_reader *reader, const char *name, uint32_t *attribute,
                           uint32_t *component)
{
    VIA_REQUIRE(name);
    VIA_REQUIRE(attribute);
    VIA_REQUIRE(component);
    VIA_TRY(check_usable(reader));

    const io_frame *frame = &reader->cursor.frame;
    via_role_source found = {0};
    via_status status = io_find_column(frame, io_cell_of(name), VIA_ERROR_NOT_FOUND, &found);
    if (status != VIA_OK && strcmp(name, "mass") == 0 && frame->roles[VIA_ROLE_MASS].name)
        found = frame->roles[VIA_ROLE_MASS];
    else
        VIA_TRY(status);

    *attribute = found.attribute;
    *component = found.component;
    return VIA_OK;
}

via_status via_reader_get_values(const via_reader *reader, uint32_t attribute, uint32_t component,
                                 double *values)
{
    VIA_REQUIRE(values);
    VIA_TRY(check_attribute(reader, attribute));
    const column *column = &reader->cursor.frame.columns[attribute];
    if (component >= column->components || reader->cursor.unwanted[attribute])
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "'%s' is skipped, or has no component %u",
                        column->name, component);
    io_column_to_doubles(column, component, reader->cursor.batch.count, values);
    return VIA_OK;
}

static via_status index_up_to(via_reader *reader, uint64_t frame)
{
    via_status status = io_series_index(&reader->series, frame, &reader->file, &reader->cursor);
    describe(reader);
    return status;
}

via_status via_reader_count_frames(via_reader *reader, uint64_t *count)
{
    VIA_REQUIRE(reader);
    VIA_REQUIRE(count);
    VIA_TRY(index_up_to(reader, UINT64_MAX));
    *count = reader->series.count;
    return VIA_OK;
}

/* Whether the frame has been opened, and nothing else done to it. */
static bool is_untouched(const via_reader *reader)
{
    bool untouched = !reader->failed && !reader->cursor.started;
    for (uint32_t i = 0; i < reader->info.attribute_count; i++)
        untouched &= !reader->cursor.unwanted[i];
    return untouched;
}

via_status via_reader_seek(via_reader *reader, uint64_t frame)
{
    VIA_REQUIRE(reader);
    if (frame == reader->info.frame && is_untouched(reader))
        return VIA_OK;

    const series *series = &reader->series;
    if (frame != 0)
        VIA_TRY(index_up_to(reader, frame));
    if (frame != 0 && frame >= series->count)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "%s%s %" PRIu64 " frame%s, counted from 0, and no frame %" PRIu64,
                        series->files.count == 1 ? reader->file.source.name : "the files",
                        series->files.count == 1 ? " has" : " have", series->count,
                        series->count == 1 ? "" : "s", frame);

    const open_file *file = &reader->file;
    if (via_file_is_read_once(reader->info.path) && !(file->format && file->format->pass_frame))
        return SOURCE_FAIL(&file->source, "can be read only once; save it as a file");
    return start_frame(reader, frame, frame == 0 ? (frame_place){0} : series->places[frame]);
}
