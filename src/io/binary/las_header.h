/* What the header and the variable-length records of a LAS or LAZ file say. */
#ifndef VIA_IO_BINARY_LAS_HEADER_H
#define VIA_IO_BINARY_LAS_HEADER_H

#include "io/frame.h"

/* Bytes of the header. */
enum {
    LAS_MAJOR_VERSION = 24,
    LAS_MINOR_VERSION = 25,
    LAS_HEADER_SIZE = 94,
    LAS_POINTS_OFFSET = 96,
    LAS_VLR_COUNT = 100,
    LAS_POINT_FORMAT = 104,
    LAS_RECORD_SIZE = 105,
    LAS_SHORT_COUNT = 107,
    LAS_SCALES = 131,
    LAS_ORIGINS = 155,
    LAS_BOUNDS = 179,
    LAS_OLD_HEADER_END = 227,
    LAS_WAVEFORMS_OFFSET = 227, /* from 1.3 on */
    LAS_EVLR_OFFSET = 235,      /* from 1.4 on */
    LAS_EVLR_COUNT = 243,
    LAS_LONG_COUNT = 247,
    LAS_HEADER_END = 375,
};

/* Bytes of the header of a variable-length record. */
enum {
    VLR_USER = 2,
    VLR_ID = 18,
    VLR_LENGTH = 20,
    VLR_HEADER_END = 54,
    EVLR_HEADER_END = 60,
};

#define LAS_POINT_FORMATS 11
#define LAS_FIRST_EXTENDED_FORMAT 6
#define LASZIP_USER "laszip encoded"
#define LASZIP_ID 22204

/* Where the optional parts of a point's record are; 0 for those that it lacks. */
typedef struct las_point_format {
    uint8_t size;
    uint8_t time;
    uint8_t colour;
    uint8_t infrared;
    uint8_t waveform;
} las_point_format;

typedef struct las_vlr {
    unsigned char data[UINT16_MAX];
    size_t size;
} las_vlr;

typedef struct las_header {
    unsigned format_number;
    las_point_format format;
    bool compressed;
    size_t record_size;
    uint64_t start; /* of the points */
    uint64_t end;   /* of the space for them, or UINT64_MAX for the file's end */
    double scales[3];
    double origins[3];
    las_vlr extra_bytes;
    las_vlr laszip;
} las_header;

/* Also sets the frame's count and whether it is geographic. The source is left at the points. */
via_status io_las_read_header(io_frame *frame, las_header *header);

#endif
