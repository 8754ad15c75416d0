/* The frames of one file or several, and where each starts. */
#ifndef VIA_IO_READER_SERIES_H
#define VIA_IO_READER_SERIES_H

#include "io/reader/cursor.h"
#include "io/reader/paths.h"

typedef struct frame_place {
    size_t path;
    uint64_t index;  /* in that file */
    uint64_t offset; /* with `line`, only for frames that follow one another */
    uint64_t line;
} frame_place;

typedef struct open_file {
    source source;
    const io_format *format; /* NULL unless it is open */
    size_t path;
    frame_place first;
} open_file;

typedef struct series {
    via_reader_desc desc; /* its paths are not kept */
    path_list files;
    string_list warnings;
    frame_place *places;
    uint64_t count; /* of the frames in the files that have been indexed */
    uint64_t capacity;
    size_t indexed;    /* files */
    uint64_t snapshot; /* of the latest of them */
} series;

/* Close it after a failure too. */
via_status io_series_open_file(const series *series, size_t path, open_file *file);
void io_series_close_file(open_file *file);

/* Indexes files until `frame` is known, or all are. `current` is read by `cursor`, whose place in
 * it is kept. */
via_status io_series_index(series *series, uint64_t frame, open_file *current,
                           const cursor *cursor);

via_status io_series_report(const series *series, double fraction);
void io_series_destroy(series *series);

#endif
