#include "view/scene/bulk.h"

#include "base/common.h"
#include "kernels/array/extent.h"
#include "kernels/common/dispatch.h"

#include <float.h>
#include <stdlib.h>

#define SAMPLES 1024
#define ROWS_PER_STRAY 100 /* at each end of each axis */
#define FEWEST_WITH_STRAYS 10
#define REACH_OF_FEW 10 /* times the core's size; among many rows it is 1 */

typedef union results {
    double samples[SAMPLES][3];
    via_extent shares[VIA_EXTENT_SHARES];
} results;

_Static_assert(sizeof(results) <= VIA_SCRATCH_SIZE, "the results must fit the scratch buffer");

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Scanners write 0, 0, 0 where they measured nothing, so that says nothing of where the rest is. */
static size_t keep_placed_rows(double samples[][3], size_t count, uint32_t width)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const double *row = samples[i];
        bool placeholder = width > 1 && row[0] == 0 && row[1] == 0 && row[2] == 0;
        if (isfinite(row[0]) && isfinite(row[1]) && isfinite(row[2]) && !placeholder)
            memmove(samples[kept++], row, sizeof *samples);
    }
    return kept;
}

/* The core is the samples' box without their ends. A row is a stray if it is further from that than
 * the core is wide. */
static void limit_to_bulk(double samples[][3], size_t count, via_extent_job *job)
{
    if (count < FEWEST_WITH_STRAYS)
        return;

    size_t ends = (count + ROWS_PER_STRAY - 1) / ROWS_PER_STRAY;
    double core[2][3];
    double reach = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double sorted[SAMPLES];
        for (size_t i = 0; i < count; i++)
            sorted[i] = samples[i][axis];
        qsort(sorted, count, sizeof *sorted, compare_doubles);
        core[0][axis] = sorted[ends];
        core[1][axis] = sorted[count - 1 - ends];
        reach = fmax(reach, core[1][axis] - core[0][axis]);
    }

    reach *= count < ROWS_PER_STRAY ? REACH_OF_FEW : 1;
    for (size_t axis = 0; axis < 3 && reach > 0; axis++) {
        job->limits[0][axis] = core[0][axis] - reach;
        job->limits[1][axis] = core[1][axis] + reach;
    }
}

static via_status join_ranks(via_group *group, via_extent *total)
{
    uint64_t counts[] = {total->within, total->below, total->above};
    double greatest[4][3] = {[3] = {total->farthest}};
    for (size_t axis = 0; axis < 3; axis++) {
        greatest[axis][0] = -total->axes[axis].low;
        greatest[axis][1] = total->axes[axis].high;
        greatest[axis][2] = total->axes[axis].has_nan;
    }
    VIA_TRY(via_group_reduce(group, VIA_SUM_OF_INTEGERS, counts, VIA_COUNT(counts)));
    VIA_TRY(
        via_group_reduce(group, VIA_MAX_OF_DOUBLES, greatest, sizeof greatest / sizeof(double)));

    *total = (via_extent){.farthest = greatest[3][0], counts[0], counts[1], counts[2]};
    for (size_t axis = 0; axis < 3; axis++)
        total->axes[axis] =
            (via_span){-greatest[axis][0], greatest[axis][1], greatest[axis][2] != 0};
    return VIA_OK;
}

static via_status run_extent(via_group *group, via_bridge *bridge, const via_extent_job *job,
                             via_stream stream, results *found, via_extent *total)
{
    VIA_TRY(VIA_DISPATCH(via_extent, bridge, job, stream));
    VIA_TRY(via_memory_read(bridge, job->shares, found->shares, sizeof found->shares, stream));
    *total = via_extent_empty();
    for (size_t i = 0; i < VIA_EXTENT_SHARES; i++)
        via_extent_join(total, &found->shares[i]);
    return join_ranks(group, total);
}

/* Points in space take a second pass, for the ball round the middle of their box. */
static via_status measure(via_group *group, via_bridge *bridge, via_extent_job *job,
                          via_row_choice choice, via_stream stream, via_extent *total)
{
    results found;
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool positive = choice == VIA_ROWS_POSITIVE && axis < job->rows.width;
        job->limits[0][axis] = positive ? DBL_MIN : -DBL_MAX;
        job->limits[1][axis] = DBL_MAX;
    }
    via_sample_job sample = {job->rows, .samples = (void *)job->shares};
    VIA_TRY(via_group_count(group, job->rows.count, &sample.first, &sample.total));
    sample.count = (uint32_t)VIA_MIN(sample.total, SAMPLES);
    if (choice == VIA_ROWS_BULK && sample.count != 0) {
        VIA_TRY(VIA_DISPATCH(via_sample, bridge, &sample, stream));
        VIA_TRY(via_memory_read(bridge, sample.samples, found.samples,
                                sample.count * sizeof *found.samples, stream));
        VIA_TRY(
            via_group_reduce(group, VIA_SUM_OF_INTEGERS, found.samples, (size_t)3 * sample.count));
        limit_to_bulk(found.samples, keep_placed_rows(found.samples, sample.count, job->rows.width),
                      job);
    }

    VIA_TRY(run_extent(group, bridge, job, stream, &found, total));
    total->farthest = 0;
    if (job->rows.width < 3 || total->within == 0)
        return VIA_OK;
    for (size_t axis = 0; axis < 3; axis++)
        job->centre[axis] = total->axes[axis].low / 2 + total->axes[axis].high / 2;
    return run_extent(group, bridge, job, stream, &found, total);
}

static via_strided_rows rows_of(via_grid grid)
{
    uint32_t last = grid.dimensions - 1;
    via_strided_rows rows = {.stride = grid.strides[last],
                             .width = (uint32_t)VIA_MIN(grid.shape[last], 3)};
    grid.shape[last] = 1;
    rows.firsts = via_grid_merged(&grid);
    rows.count = via_grid_count(&grid);
    return rows;
}

via_status via_bulk_measure(via_group *group, via_bridge *bridge, via_draw_list *draw_list,
                            const via_grid *grid, via_row_choice choice, via_stream stream,
                            via_bulk *bulk)
{
    *bulk = (via_bulk){0};
    if (via_grid_count(grid) == 0 && !group)
        return VIA_OK;

    void *scratch = NULL;
    VIA_TRY(via_draw_list_map_scratch(bridge, draw_list, stream, &scratch));
    via_extent total = via_extent_empty();
    via_extent_job job = {.rows = rows_of(*grid), .shares = scratch};
    via_status status = measure(group, bridge, &job, choice, stream, &total);
    VIA_TRY(VIA_FIRST_FAILURE(status, via_unmap(bridge, &draw_list->spans, 1, stream)));

    *bulk = (via_bulk){.count = total.within, .below = total.below, .above = total.above};
    bulk->radius = isnormal(total.farthest) ? sqrt(total.farthest) : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        bulk->box[0][axis] = total.within != 0 ? total.axes[axis].low : 0;
        bulk->box[1][axis] = total.within != 0 ? total.axes[axis].high : 0;
        bulk->has_nan |= total.axes[axis].has_nan;
    }
    return VIA_OK;
}
