#include "io/reader/series.h"

#include "io/registry.h"
#include "os/system.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_FRAMES 100000000
#define FIRST_CAPACITY 16

via_status io_series_open_file(const series *series, size_t path, open_file *file)
{
    *file = (open_file){.path = path};
    source *source = &file->source;
    const io_format *format = NULL;
    VIA_TRY(io_source_open(series->files.paths[path], source));
    VIA_TRY(io_recognise(source, &format));

    if (format->pass_frame && (source->stream_start < 0 || source->utf16))
        VIA_TRY(io_source_hold_rest(source));
    file->first = (frame_place){.path = path, .offset = source->offset};
    file->format = format;
    return VIA_OK;
}

void io_series_close_file(open_file *file)
{
    io_source_close(&file->source);
    file->format = NULL;
}

via_status io_series_report(const series *series, double fraction)
{
    return series->desc.progress ? series->desc.progress(series->desc.user, fraction) : VIA_OK;
}

static via_status add_place(series *series, const open_file *file, frame_place place)
{
    if (series->count == series->capacity) {
        uint64_t capacity = VIA_MAX(2 * series->capacity, FIRST_CAPACITY);
        frame_place *places = via_reallocate_array(series->places, capacity, sizeof *places);
        if (!places)
            return VIA_NO_MEMORY("the list of frames");
        series->places = places;
        series->capacity = capacity;
    }
    series->places[series->count++] = place;

    double within = VIA_MAX(io_source_progress(&file->source), 0);
    return io_series_report(series, ((double)file->path + within) / (double)series->files.count);
}

/* A simulation that is running, or was stopped, leaves its last frame unfinished. */
static via_status walk_frames(series *series, open_file *file)
{
    source *source = &file->source;
    VIA_TRY(io_source_seek(source, file->first.offset));
    source->line = 0;
    for (uint64_t index = 0;; index++) {
        frame_place place = {file->path, index, source->offset, source->line};
        bytes rest;
        VIA_TRY(io_source_peek(source, 1, &rest));
        if (rest.size == 0)
            return VIA_OK;

        bool whole = false;
        VIA_TRY(file->format->pass_frame(source, &whole));
        if (whole || index == 0)
            VIA_TRY(add_place(series, file, place));
        else
            io_warn(&series->warnings,
                    "%s is truncated: the frame that starts at line %" PRIu64 " was left out",
                    source->name, place.line + 1);
    }
}

static via_status add_counted_frames(series *series, const open_file *file, const io_frame *frame)
{
    if (frame->frame_count > MOST_FRAMES)
        return SOURCE_FAIL(&file->source, "has more than %d frames", MOST_FRAMES);

    bool repeated = frame->snapshot != 0 && frame->snapshot == series->snapshot;
    for (uint64_t index = 0; index < frame->frame_count && !repeated; index++)
        VIA_TRY(add_place(series, file, (frame_place){.path = file->path, .index = index}));
    series->snapshot = frame->snapshot;
    return VIA_OK;
}

static via_status index_other_file(series *series)
{
    open_file file;
    cursor header = {0};
    via_status status = io_series_open_file(series, series->indexed, &file);
    if (status == VIA_OK && file.format->pass_frame) {
        status = walk_frames(series, &file);
    } else if (status == VIA_OK) {
        status = io_cursor_open(file.format, &file.source, series->files.paths[file.path],
                                series->desc.decimal, 0, &header);
        if (status == VIA_OK)
            status = add_counted_frames(series, &file, &header.frame);
    }
    io_cursor_close(&header);
    io_series_close_file(&file);
    return status;
}

/* It may be a pipe, which cannot be opened again. */
static via_status index_current_file(series *series, open_file *file, const cursor *cursor)
{
    if (!file->format->pass_frame)
        return add_counted_frames(series, file, &cursor->frame);

    uint64_t offset = file->source.offset;
    uint64_t line = file->source.line;
    via_status status = walk_frames(series, file);
    file->source.line = line;
    return VIA_FIRST_FAILURE(status, io_source_seek(&file->source, offset));
}

via_status io_series_index(series *series, uint64_t frame, open_file *current, const cursor *cursor)
{
    for (; series->count <= frame && series->indexed < series->files.count; series->indexed++) {
        uint64_t before = series->count;
        bool is_current = current->format && cursor->format && current->path == series->indexed;
        via_status status =
            is_current ? index_current_file(series, current, cursor) : index_other_file(series);
        if (status != VIA_OK) {
            series->count = before;
            return status;
        }
    }
    return VIA_OK;
}

void io_series_destroy(series *series)
{
    io_paths_destroy(&series->files);
    io_strings_destroy(&series->warnings);
    free(series->places);
}
