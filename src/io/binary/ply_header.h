/* The header of a PLY file: its encoding, and its elements with their properties. */
#ifndef VIA_IO_BINARY_PLY_HEADER_H
#define VIA_IO_BINARY_PLY_HEADER_H

#include "io/binary/field.h"
#include "io/text/lines.h"
#include "io/text/row.h"

#define PLY_MOST_ELEMENTS 32
#define PLY_MOST_PROPERTIES 1024
#define PLY_NAME_SIZE 128

typedef struct ply_property {
    field value;
    field length; /* of size 0 unless it is a list */
    char name[PLY_NAME_SIZE];
} ply_property;

typedef struct ply_element {
    uint64_t count;
    const ply_property *properties;
    size_t property_count;
    size_t least_size; /* of a binary record whose lists are empty */
    bool has_lists;
} ply_element;

typedef struct ply_header {
    bool ascii;
    ply_element elements[PLY_MOST_ELEMENTS];
    size_t element_count;
    const ply_element *vertices;
    ply_property properties[PLY_MOST_PROPERTIES];
    size_t property_count;
} ply_header;

/* `header` is zeros at first, and `words` is scratch. A file without vertices is an error. */
via_status io_ply_read_header(lines *lines, row *words, ply_header *header);

#endif
