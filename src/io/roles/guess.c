#include "io/roles/guess.h"

#include <math.h>

#define CONSIDERED 32     /* later columns are never given a role */
#define SMALL_INTEGER 128 /* types, classes and atomic numbers are below it */
#define FEW 16
#define LARGEST_LABEL 31
#define ENOUGH_ROWS 8 /* for a pattern in the values to mean something */
#define STEP_TOLERANCE 1e-3

/* What the first values of a numeric column look like. */
typedef struct profile {
    uint32_t column;
    double least;
    double most;
    double mean_square;
    bool whole;
    bool counts_up; /* in equal steps or, if whole or long enough, in any */
    bool few_small_integers;
} profile;

typedef struct profiles {
    profile each[CONSIDERED];
    size_t count;
    size_t rows;
} profiles;

static bool has_few_small_integers(const profile *profile, const double *values, size_t count)
{
    if (!profile->whole || !(profile->least >= 0 && profile->most < SMALL_INTEGER))
        return false;

    bool seen[SMALL_INTEGER] = {0};
    size_t different = 0;
    for (size_t i = 0; i < count; i++) {
        size_t value = values[i] >= 0 ? (size_t)values[i] : 0;
        different += !seen[value];
        seen[value] = true;
    }
    return different <= FEW;
}

static profile measure(const io_frame *frame, uint32_t column, size_t count)
{
    double values[VIA_READER_BATCH];
    io_column_to_doubles(&frame->columns[column], 0, count, values);

    profile found = {.column = column, .least = INFINITY, .most = -INFINITY, .whole = true};
    double step = count > 1 ? values[1] - values[0] : 0;
    bool rises = count > 1;
    bool even = true;
    for (size_t i = 0; i < count; i++) {
        found.least = fmin(found.least, values[i]);
        found.most = fmax(found.most, values[i]);
        found.mean_square += values[i] * values[i] / (double)count;
        found.whole &= !(values[i] > floor(values[i]));
        rises &= i == 0 || values[i] > values[i - 1];
        even &= i == 0 || fabs(values[i] - values[i - 1] - step) <= STEP_TOLERANCE * step;
    }
    found.counts_up = rises && (even || found.whole || count >= ENOUGH_ROWS);
    found.few_small_integers = has_few_small_integers(&found, values, count);
    return found;
}

static const char *describe(const profile *profile)
{
    if (profile->counts_up)
        return "counts up";
    return profile->few_small_integers ? "holds a few small integers" : "holds only integers";
}

/* How many leading columns are ids or types: whole numbers, before a position with fractions. */
static size_t count_leading_labels(const profiles *all)
{
    const profile *each = all->each;
    size_t labels = 0;
    while (labels < all->count && each[labels].whole && each[labels].least >= 0)
        labels++;
    if (all->rows > 1 && labels != 0 && labels + 3 <= all->count && each[0].most != 0 &&
        !each[labels + 1].whole && (labels < 3 || each[0].counts_up))
        return labels;

    bool row_number = all->count > 3 && all->rows >= ENOUGH_ROWS && each[0].counts_up &&
                      each[0].whole && each[0].most - each[0].least == (double)all->rows - 1;
    return row_number && all->count % 3 == 1 && !each[1].counts_up;
}

/* Returns how many columns it has used or passed over. */
static size_t guess_position(io_frame *frame, const profiles *all)
{
    size_t labels = count_leading_labels(all);
    for (size_t i = 0; i < labels; i++)
        io_frame_warn(frame,
                      "has no names, and column %u %s, so it was not taken for a coordinate; "
                      "--columns overrides that",
                      all->each[i].column + 1, describe(&all->each[i]));

    size_t end = VIA_MIN(labels + 3, all->count);
    for (size_t i = labels; i < end; i++) {
        const profile *axis = &all->each[i];
        bool flat = i == 2 && axis->least == axis->most;
        io_frame_set_role(frame, (int)(i - labels), axis->column, 0);
        if (all->rows > 2 && !flat && (axis->counts_up || axis->few_small_integers))
            io_frame_warn(frame,
                          "has no names, and column %u was taken for %c although it %s; "
                          "--columns overrides that",
                          axis->column + 1, (char)('x' + i - labels), describe(axis));
    }
    return end;
}

static double greatest(const profile triple[3])
{
    return fmax(triple[0].most, fmax(triple[1].most, triple[2].most));
}

static bool are_within(const profile triple[3], double most, bool whole)
{
    for (size_t i = 0; i < 3; i++) {
        if (triple[i].least < 0 || triple[i].most > most || triple[i].whole != whole)
            return false;
    }
    return true;
}

static bool are_bytes(const profile triple[3])
{
    return are_within(triple, UINT8_MAX, true) && greatest(triple) > 1;
}

/* Four columns of bytes are an intensity and a colour, or a colour and a label or alpha. */
static bool starts_with_colour(const profile four[4], bool are_all)
{
    bool first_is_label = four[0].most <= LARGEST_LABEL;
    bool last_is_label = four[3].most <= LARGEST_LABEL;
    if (first_is_label != last_is_label)
        return last_is_label;
    return !are_all || (four[3].least == UINT8_MAX && four[2].least != four[2].most);
}

/* Fractions whose squares add up to 1 are normals. */
static bool are_other_colours(const profile triple[3])
{
    double length = triple[0].mean_square + triple[1].mean_square + triple[2].mean_square;
    if (are_within(triple, 1, false))
        return fabs(length - 1) > STEP_TOLERANCE;
    return are_within(triple, UINT16_MAX, true) && !triple[0].counts_up &&
           fmin(triple[0].most, fmin(triple[1].most, triple[2].most)) > UINT8_MAX;
}

static const profile *find_colours(const profile *rest, size_t count, size_t rows, bool *sure)
{
    for (size_t i = 0; i + 3 <= count; i++) {
        if (!are_bytes(rest + i) || (i + 3 < count && i > 0 && greatest(rest + i) <= LARGEST_LABEL))
            continue;
        *sure = i + 3 == count || !are_bytes(rest + i + 1);
        return *sure || starts_with_colour(rest + i, count == 4) ? rest + i : rest + i + 1;
    }

    *sure = false;
    for (size_t i = 0; i + 3 <= count && rows >= ENOUGH_ROWS; i++) {
        if (are_other_colours(rest + i))
            return rest + i;
    }
    return NULL;
}

void io_guess_roles(io_frame *frame, size_t first_column, size_t count)
{
    profiles all = {.rows = count};
    const via_role_source *x = &frame->roles[VIA_ROLE_POSITION];
    size_t first = x->name ? x->attribute : first_column;
    for (uint32_t i = (uint32_t)first; i < frame->column_count && all.count < CONSIDERED; i++) {
        const column *column = &frame->columns[i];
        if (!column->has_labels && column->components == 1 && !io_frame_has_role(frame, i))
            all.each[all.count++] = measure(frame, i, count);
    }

    uint32_t warnings = frame->warnings->count;
    size_t used = x->name ? 0 : guess_position(frame, &all);
    bool sure = false;
    const profile *colours = find_colours(all.each + used, all.count - used, count, &sure);
    if (!colours && used != 0 && used < all.count && frame->warnings->count == warnings)
        io_frame_warn(frame, "has no names, so its first three numeric columns were taken for the "
                             "position; --columns overrides that");
    if (!colours || frame->roles[VIA_ROLE_COLOUR].name)
        return;

    for (int channel = 0; channel < 3; channel++)
        io_frame_set_role(frame, VIA_ROLE_COLOUR + channel, colours[channel].column, 0);
    if (!sure)
        io_frame_warn(frame,
                      "has no names, and columns %u to %u were taken for its colours; a header "
                      "would settle that",
                      colours[0].column + 1, colours[2].column + 1);
}
