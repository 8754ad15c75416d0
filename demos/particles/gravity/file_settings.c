#include "demos/particles/gravity/file_settings.h"

#include "base/text.h"
#include "demos/app/console.h"
#include "demos/particles/gravity/flags.h"
#include "demos/particles/saving/gadget.h"
#include "os/file.h"

#include <inttypes.h>

#define SAME_CONSTANT 1e-3

#define FEW_BODIES 32 /* each of whose orbits matters; also the size of a sample of more */
#define MOST_NEIGHBOURS 1048576
#define SOFTENINGS_IN_AN_ORBIT 100 /* the pull is then within 0.02% of Newton's */

static bool feels_gravity(const options *options)
{
    return options->simulation != SIMULATION_NONE && !options->kernel;
}

static void warn(playback *playback, const char *text)
{
    cJSON_AddItemToArray(playback->shown.warnings, cJSON_CreateString(text));
    playback_warn(playback);
}

/* `warning` says why the file's units are of no use, if it has any. */
static via_status choose_units(playback *playback, const char *warning, units *units)
{
    const options *options = playback->options;
    if (!options->constant) {
        if (warning[0] != '\0' && feels_gravity(options))
            warn(playback, warning);
        else if (units->in_si[DIMENSION_LENGTH] > 0)
            console_note("G is %.6g, from the file's units", units->constant);
        else if (units->constant == 0 && feels_gravity(options))
            console_note("G is 1, as neither the columns' names nor --G give units");
        return VIA_OK;
    }

    struct units asked;
    VIA_TRY(units_parse(options->constant, &asked));
    bool agrees = fabs(units->constant / asked.constant - 1) < SAME_CONSTANT;
    if (units->constant > 0 && !agrees) {
        char text[VIA_MESSAGE_SIZE];
        VIA_FORMAT(text, "the file has G = %.6g, and --G replaces it with %.6g", units->constant,
                   asked.constant);
        if (asked.in_si[DIMENSION_LENGTH] > 0)
            VIA_APPEND(text,
                       ". Nothing is converted: its numbers are taken as %s, %s and %s. Leave out "
                       "--G to keep its own units",
                       units_name(&asked, DIMENSION_LENGTH), units_name(&asked, DIMENSION_MASS),
                       units_name(&asked, DIMENSION_SPEED));
        warn(playback, text);
    }
    if (agrees && asked.in_si[DIMENSION_LENGTH] == 0)
        memcpy(asked.in_si, units->in_si, sizeof asked.in_si);
    *units = asked;
    return VIA_OK;
}

static via_status take_gadget_header(playback *playback, const char *path,
                                     char warning[VIA_MESSAGE_SIZE])
{
    scene *scene = &playback->shown.scene;
    gadget_header header = {0};
    if (via_file_inspect(path).kind == VIA_FILE_REGULAR)
        header = gadget_read_header(path);
    if (!header.opens) {
        via_text_format(warning, VIA_MESSAGE_SIZE,
                        "a snapshot's units are out of reach in a pipe or in gzip, so G is 1; give "
                        "--G, or the plain file");
        return VIA_OK;
    }

    if (header.cosmological && feels_gravity(playback->options))
        warn(playback,
             "the snapshot is cosmological, but this run has no expansion and no periodic "
             "box: its values are taken as physical, and its scale factor as the time");
    return gadget_read_settings(path, &scene->settings, &scene->clock.step);
}

static void take_column_units(const via_reader_info *info, scene *scene,
                              char warning[VIA_MESSAGE_SIZE])
{
    scene->settings.units = units_from_columns(info, warning);
    double factor = units_softening_factor(info);
    for (size_t i = 0; i < scene->count; i++)
        scene->particles[i].softening = (float)(scene->particles[i].softening * factor);
}

/* Infinity if all the others are at the same place. */
static double nearest_distance(const scene *scene, size_t index)
{
    const double *here = scene->particles[index].position;
    double least = INFINITY;
    for (size_t i = 0; i < VIA_MIN(scene->count, MOST_NEIGHBOURS); i++) {
        double squared = 0;
        for (size_t axis = 0; axis < 3; axis++)
            squared += pow(scene->particles[i].position[axis] - here[axis], 2);
        least = squared > 0 && squared < least ? squared : least;
    }
    return sqrt(least);
}

/* The default suits one smooth cluster. It spoils the orbits of a few bodies, and blurs clumps that
 * lie far apart. */
static via_status check_default_softening(playback *playback)
{
    const scene *scene = &playback->shown.scene;
    if (scene_stated_softening(scene) > 0)
        return VIA_OK;

    scene_bulk bulk;
    VIA_TRY(scene_find_bulk(scene, &bulk));
    double softening = scene_softening(scene, &bulk);
    double distances[FEW_BODIES];
    size_t count = VIA_MIN(scene->count, FEW_BODIES);
    for (size_t i = 0; i < count; i++)
        distances[i] = nearest_distance(scene, i * scene->count / count);
    sort_doubles(distances, count);

    bool few = scene->count <= FEW_BODIES;
    double spacing = distances[few ? 0 : count / 2];
    double fitting = few ? spacing / SOFTENINGS_IN_AN_ORBIT : spacing / 2;
    if (softening <= 2 * fitting)
        return VIA_OK;

    char text[VIA_MESSAGE_SIZE];
    VIA_FORMAT(text,
               "the default softening, %.3g, weakens the pull between bodies that are %.3g apart; "
               "for true orbits, give --softening %.1g or less",
               softening, spacing, fitting);
    warn(playback, text);
    return VIA_OK;
}

via_status gravity_take_file(playback *playback)
{
    const via_reader_info *info = via_reader_get_info(playback->loader.reader);
    const options *options = playback->options;
    scene *scene = &playback->shown.scene;
    gravity_settings *settings = &scene->settings;
    char warning[VIA_MESSAGE_SIZE] = "";
    scene->clock.time = isfinite(playback->shown.time) ? playback->shown.time : 0;
    if (strcmp(info->format, "hdf5") == 0)
        VIA_TRY(take_gadget_header(playback, info->path, warning));
    else
        take_column_units(info, scene, warning);

    if (settings->length_unit > 0)
        console_note("going on from step %" PRIu64 ", at time %.9g%s", scene->clock.step,
                     scene->clock.time, units_time_suffix(&settings->units).text);
    else if (scene->offsets)
        warn(playback, "the snapshot's settings are missing, or out of reach in a pipe or in gzip, "
                       "so this is a new run from its bodies");
    if (!info->roles[VIA_ROLE_VELOCITY].name && options->simulation != SIMULATION_NONE)
        console_note("the bodies start at rest, as nothing is named as a velocity, such as vx");

    /* The loader's thread would read another attribute while a snapshot is written. */
    playback->can_cycle &= !options->save || gadget_is_thread_safe();
    gravity_override(options, settings);
    VIA_TRY(choose_units(playback, warning, &settings->units));
    return feels_gravity(options) ? check_default_softening(playback) : VIA_OK;
}
