#include "demos/scan/lesson.h"

#include "base/common.h"
#include "base/text.h"
#include "demos/app/ui.h"
#include "demos/scan/amounts.h"
#include "kernels/common/dispatch.h"
#include "kernels/scan/blelloch.h"
#include "kernels/scan/hillis_steele.h"

/* A chapter while its rows are added, and the mapped buffer that they go into. */
typedef struct writer {
    lesson *lesson;
    chapter *chapter;
    via_bridge *bridge;
    char *memory;
    const char *result; /* such as "sum" */
} writer;

static uint32_t depth_of(uint64_t count)
{
    uint32_t depth = 0;
    while (UINT64_C(1) << depth < count)
        depth++;
    return depth;
}

costs lesson_costs(uint64_t count, bool exclusive)
{
    uint64_t depth = depth_of(count);
    uint64_t pairs = (UINT64_C(1) << depth) - 1;
    uint64_t serial = count - VIA_MIN(count, exclusive ? 2U : 1U);
    return (costs){
        .blelloch = {2 * pairs + (exclusive ? 0 : count), 2 * depth + (exclusive ? 1 : 2)},
        .hillis_steele = {depth * count - pairs, depth + exclusive},
        .one_by_one = {serial, serial},
    };
}

/* Of the chapter's row. */
static void *memory_of(const writer *writer, uint32_t row)
{
    const lesson *lesson = writer->lesson;
    return writer->memory + (size_t)(writer->chapter->first_row + row) * lesson->stride *
                                via_scalar_size(lesson->scan.type);
}

static row *add_row(const writer *writer, const char *name, uint32_t colour, uint32_t count)
{
    row *added = &writer->lesson->rows[writer->lesson->row_count++];
    *added = (row){.name = name, .colour = colour, .count = count};
    writer->chapter->row_count++;
    return added;
}

static void add_edge(row *row, uint32_t cell, uint32_t from, bool copies)
{
    cell_source *source = &row->sources[cell];
    source->written = true;
    source->edges[source->edge_count++] = (edge){from, copies};
}

static via_status write_row(const writer *writer, uint32_t row, const void *cells)
{
    size_t size = writer->chapter->width * via_scalar_size(writer->lesson->scan.type);
    return via_memory_write(writer->bridge, memory_of(writer, row), cells, size, NULL);
}

static via_status add_input(const writer *writer, uint32_t width)
{
    const lesson *lesson = writer->lesson;
    const values *input = lesson->input;
    *writer->chapter = (chapter){.first_row = lesson->row_count, .width = width};
    row *row = add_row(writer, "Input", COLOUR_QUIET, width);
    VIA_FORMAT(row->explanation, "Each cell is to get the %s of all the cells %s it.",
               writer->result, lesson->scan.exclusive ? "before" : "up to and including");
    if (width != input->count)
        VIA_FORMAT(row->detail, "padded to %u", width);

    via_value cells[LESSON_MOST_VALUES];
    for (uint32_t i = 0; i < width; i++) {
        row->sources[i].written = i < input->count;
        via_store(input->type, cells, i,
                  i < input->count ? via_load(input->type, input->data, i)
                                   : via_empty_result(input->type, lesson->scan.op));
    }
    return write_row(writer, 0, cells);
}

static void describe_sweep(const writer *writer, via_blelloch_level level)
{
    uint32_t width = writer->chapter->width;
    bool up = level.phase == VIA_BLELLOCH_UP;
    row *row =
        add_row(writer, up ? "Up-sweep" : "Down-sweep", up ? COLOUR_BLUE : COLOUR_AMBER, width);
    VIA_FORMAT(row->detail, !up && level.distance == 1 ? "the exclusive scan" : "pairs %u apart",
               level.distance);
    if (up)
        VIA_FORMAT(row->explanation,
                   "In every pair at once, the right cell becomes the %s of both. So the last cell "
                   "comes to hold the %s of all.",
                   writer->result, writer->result);
    else
        VIA_FORMAT(row->explanation,
                   "In every pair at once, the left cell takes the right one's value (white), and "
                   "the right cell becomes the %s of both (amber).",
                   writer->result);

    for (uint32_t cell = 2 * level.distance - 1; cell < width; cell += 2 * level.distance) {
        add_edge(row, cell, cell, false);
        add_edge(row, cell, cell - level.distance, false);
        if (!up)
            add_edge(row, cell - level.distance, cell, true);
    }
}

static void describe_level(const writer *writer, via_blelloch_level level)
{
    if (level.phase == VIA_BLELLOCH_CLEAR) {
        row *row = add_row(writer, "Clear the root", COLOUR_RED, writer->chapter->width);
        VIA_FORMAT(row->explanation,
                   "Nothing comes before the whole array, so the last cell becomes the %s of "
                   "nothing.",
                   writer->result);
        row->sources[row->count - 1].written = true;
    } else if (level.phase == VIA_BLELLOCH_INCLUDE) {
        row *row = add_row(writer, "Take in the input", COLOUR_GREEN,
                           (uint32_t)writer->lesson->scan.count);
        VIA_FORMAT(row->detail, "the inclusive scan");
        VIA_FORMAT(row->explanation,
                   "The down-sweep left each cell the %s of all before it. Each now takes in its "
                   "own input too.",
                   writer->result);
        for (uint32_t cell = 0; cell < row->count; cell++)
            add_edge(row, cell, cell, false);
    } else {
        describe_sweep(writer, level);
    }
}

static void set_title(const writer *writer, const char *method)
{
    VIA_FORMAT(writer->chapter->title, "%s prefix %s, by %s",
               writer->lesson->scan.exclusive ? "Exclusive" : "Inclusive", writer->result, method);
}

static via_status write_blelloch(const writer *writer)
{
    const lesson *lesson = writer->lesson;
    const via_scan_desc *scan = &lesson->scan;
    VIA_TRY(add_input(writer, lesson->stride));
    set_title(writer, "Blelloch's scan");

    for (uint32_t row = 1; row <= lesson_costs(scan->count, scan->exclusive).blelloch.steps;
         row++) {
        via_blelloch_job job = {memory_of(writer, 0), lesson->depth, row, scan->type, scan->op};
        VIA_TRY(VIA_DISPATCH(via_blelloch, writer->bridge, &job, NULL));
        describe_level(writer, via_blelloch_level_of(lesson->depth, row));
    }
    return VIA_OK;
}

static void describe_doubling(const writer *writer, uint32_t distance)
{
    uint32_t count = writer->chapter->width;
    bool last = 2 * distance >= count;
    row *row = add_row(writer, "Reach back", last ? COLOUR_GREEN : COLOUR_BLUE, count);
    VIA_FORMAT(row->detail, last ? "by %u: inclusive" : "by %u", distance);
    VIA_FORMAT(row->explanation,
               "Every cell at once takes in the one %u to its left. Each then holds the %s of up "
               "to %u values, which end with its own.",
               distance, writer->result, 2 * distance);
    for (uint32_t cell = distance; cell < count; cell++) {
        add_edge(row, cell, cell, false);
        add_edge(row, cell, cell - distance, false);
    }
}

static void describe_shift(const writer *writer)
{
    row *row = add_row(writer, "Shift right", COLOUR_AMBER, writer->chapter->width);
    VIA_FORMAT(row->detail, "the exclusive scan");
    VIA_FORMAT(row->explanation,
               "Every result moves one cell to the right, and the first becomes the %s of nothing.",
               writer->result);
    row->sources[0].written = true;
    for (uint32_t cell = 1; cell < row->count; cell++)
        add_edge(row, cell, cell - 1, true);
}

static via_status write_hillis_steele(const writer *writer)
{
    const lesson *lesson = writer->lesson;
    const via_scan_desc *scan = &lesson->scan;
    VIA_TRY(add_input(writer, (uint32_t)scan->count));
    set_title(writer, "the Hillis-Steele scan");

    for (uint32_t row = 0; row < lesson->depth + scan->exclusive; row++) {
        via_hillis_steele_job job = {memory_of(writer, row),
                                     memory_of(writer, row + 1),
                                     (uint32_t)scan->count,
                                     row < lesson->depth ? 1U << row : 0,
                                     scan->type,
                                     scan->op};
        VIA_TRY(VIA_DISPATCH(via_hillis_steele, writer->bridge, &job, NULL));
        if (job.distance != 0)
            describe_doubling(writer, job.distance);
        else
            describe_shift(writer);
    }
    return VIA_OK;
}

static double mean_of_finite(const values *input)
{
    double mean = 0;
    double terms = 0;
    for (uint64_t i = 0; i < input->count; i++) {
        double value = via_to_double(input->type, via_load(input->type, input->data, i));
        if (isfinite(value)) {
            terms++;
            mean += value / terms - mean / terms;
        }
    }
    return mean;
}

static void describe_compaction(const writer *writer, double mean, uint8_t *keep)
{
    const values *input = writer->lesson->input;
    uint32_t count = writer->chapter->width;
    char amount[AMOUNT_TEXT_SIZE];
    amount_format(VIA_SCALAR_F64, (via_value){.F64 = mean}, VIA_MAX(amount_decimals(input), 2),
                  amount);
    VIA_FORMAT(writer->chapter->title, "Compaction, by a prefix sum");
    VIA_FORMAT(writer->lesson->rows[writer->chapter->first_row].explanation,
               "The values above the mean, %s, are to be kept: in order, and with no gaps.",
               amount);

    row *flags = add_row(writer, "Flag", COLOUR_BLUE, count);
    row *places = add_row(writer, "Sum the flags", COLOUR_AMBER, count);
    row *kept = add_row(writer, "Move", COLOUR_GREEN, 0);
    flags->counts = places->counts = true;
    for (uint32_t i = 0; i < count; i++) {
        keep[i] = via_to_double(input->type, via_load(input->type, input->data, i)) > mean;
        flags->sources[i].written = places->sources[i].written = keep[i];
        if (keep[i]) {
            add_edge(flags, i, i, false);
            add_edge(places, i, i, false);
            add_edge(kept, kept->count++, i, false);
        }
    }

    VIA_FORMAT(flags->detail, "above %s?", amount);
    VIA_FORMAT(flags->explanation, "Every cell at once decides for itself: is it above %s?",
               amount);
    VIA_FORMAT(places->detail, "an exclusive scan");
    VIA_FORMAT(places->explanation, "The sum of the flags before a cell counts the values that are "
                                    "kept before it. That is its place, counted from 0.");
    VIA_FORMAT(kept->detail, "%u of %u kept", kept->count, count);
    VIA_FORMAT(kept->explanation, "Every flagged value at once moves to its place. No two have the "
                                  "same, so none waits for another.");
}

/* This chapter uses the library's own kernels. The flags' bytes lie in the row after its last. */
static via_status write_compaction(const writer *writer)
{
    via_bridge *bridge = writer->bridge;
    via_scalar type = writer->lesson->scan.type;
    uint32_t count = (uint32_t)writer->lesson->scan.count;
    uint8_t keep[LESSON_MOST_VALUES] = {0};
    via_value flags[LESSON_MOST_VALUES];
    VIA_TRY(add_input(writer, count));
    describe_compaction(writer, mean_of_finite(writer->lesson->input), keep);
    for (uint32_t i = 0; i < count; i++)
        via_store(type, flags, i, via_from_float(type, keep[i]));

    via_scanner scanner;
    VIA_TRY(write_row(writer, 1, flags));
    VIA_TRY(via_memory_write(bridge, memory_of(writer, 4), keep, count, NULL));
    VIA_TRY(via_scanner_create(bridge, &scanner));
    VIA_TRY(via_scan(bridge, scanner,
                     &VIA_DESC(via_scan_desc, .input = memory_of(writer, 1), .count = count,
                               .output = memory_of(writer, 2), .type = type, .exclusive = true)));
    return via_compact(bridge, scanner,
                       &VIA_DESC(via_compact_desc, .input = memory_of(writer, 0), .count = count,
                                 .output = memory_of(writer, 3), .mask = memory_of(writer, 4),
                                 .element_size = (uint32_t)via_scalar_size(type)));
}

via_status lesson_prepare(lesson *lesson, via_bridge *bridge, const options *options,
                          const values *input)
{
    static const char *const results[] = {"sum", "minimum", "maximum"};
    static via_status (*const write[CHAPTERS])(const writer *) = {
        write_blelloch, write_hillis_steele, write_compaction};
    lesson->input = input;
    lesson->scan = VIA_DESC(via_scan_desc, .count = input->count, .type = input->type,
                            .op = (via_scan_op)options->op, .exclusive = options->exclusive);
    lesson->depth = depth_of(input->count);
    lesson->stride = 1U << lesson->depth;

    size_t row_size = lesson->stride * via_scalar_size(input->type);
    via_buffer_desc buffer = VIA_DESC(via_buffer_desc, .label = "the lesson's rows",
                                      .size = (LESSON_MOST_ROWS + 1) * row_size);
    via_mapping mapped;
    VIA_TRY(via_buffer_create(bridge, &buffer, &lesson->buffer));
    VIA_TRY(via_map(bridge, &(via_access){lesson->buffer, VIA_READ_WRITE}, 1, NULL, &mapped));

    via_status status = VIA_OK;
    for (size_t i = 0; i < CHAPTERS && status == VIA_OK; i++)
        status = write[i](
            &(writer){lesson, &lesson->chapters[i], bridge, mapped.pointer, results[options->op]});
    if (status == VIA_OK)
        status = via_memory_read(bridge, mapped.pointer, lesson->cells,
                                 lesson->row_count * row_size, NULL);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, &lesson->buffer, 1, NULL));
}
