/* Opening a playback: what the files hold, and what the flags make of it. */
#include "base/text.h"
#include "demos/app/console.h"
#include "demos/app/reading.h"
#include "demos/particles/gravity/body_columns.h"
#include "demos/particles/playback/playback.h"
#include "os/file.h"

#include <inttypes.h>
#include <math.h>

#define SERIES_SECONDS 10 /* that a series takes in a window, within these rates */
#define SLOWEST_RATE 2
#define FASTEST_RATE 30

/* An atom's mass does not make it a body under gravity. */
static bool holds_bodies(const via_reader_info *info)
{
    static const char *const of_atoms[] = {"lammps", "xyz"};
    return reading_has(info, VIA_ROLE_MASS) &&
           !via_text_listed(info->format, of_atoms, VIA_COUNT(of_atoms));
}

static via_status choose_content(playback *playback, snapshot_content *content)
{
    const options *options = playback->options;
    via_reader *reader = playback->loader.reader;
    const via_reader_info *info = via_reader_get_info(reader);
    bool simulated = options->simulation == SIMULATION_NBODY || options->kernel;
    if (simulated && !reading_has(info, VIA_ROLE_MASS))
        return VIA_FAIL(VIA_ERROR_FILE,
                        "'%s' has no masses, so it cannot be simulated; name a column 'mass', or "
                        "leave out %s",
                        info->path, options->kernel ? "--kernel" : "--sim");

    uint64_t frames = 1;
    if (!options->has_frame)
        VIA_TRY(via_reader_count_frames(reader, &frames));
    if (simulated && frames > 1)
        console_note("simulating from the first of %" PRIu64 " frames; --frame picks another",
                     frames);

    bool lone_bodies = holds_bodies(info) && frames == 1 && !options->has_frame;
    if (lone_bodies && options->group && !options->simulation)
        console_note("gravity needs one rank, so the bodies are shown still");
    lone_bodies &= !options->group;
    playback->frame_count = simulated ? 1 : frames;
    *content = simulated || lone_bodies ? SNAPSHOT_SCENE : SNAPSHOT_CLOUD;
    return VIA_OK;
}

/* The list's own copy of the name, which is added if need be. NULL if there is no memory. */
static const char *choice_named(cJSON *choices, const char *name)
{
    cJSON *choice = choices->child;
    while (choice && strcmp(choice->valuestring, name) != 0)
        choice = choice->next;
    if (!choice) {
        choice = cJSON_CreateString(name);
        cJSON_AddItemToArray(choices, choice);
    }
    return cJSON_GetStringValue(choice);
}

static bool is_position_or_colour(const via_reader_info *info, uint32_t attribute)
{
    for (int i = 0; i < 3; i++) {
        const via_role_source *place = &info->roles[VIA_ROLE_POSITION + i];
        const via_role_source *channel = &info->roles[VIA_ROLE_COLOUR + i];
        if ((place->name && place->attribute == attribute) ||
            (channel->name && channel->attribute == attribute))
            return true;
    }
    return false;
}

/* A simulation shows the speed as it changes, so only a cloud takes it from the file. */
static bool offers_speed(const via_reader_info *info, snapshot_content content)
{
    return content == SNAPSHOT_CLOUD && reading_has(info, VIA_ROLE_VELOCITY);
}

/* Another attribute means reading the frame again. */
static bool can_be_read_again(const playback *playback)
{
    const char *path = via_reader_get_info(playback->loader.reader)->path;
    return playback_is_series(playback) ||
           (strcmp(path, "-") != 0 && via_file_inspect(path).kind == VIA_FILE_REGULAR);
}

static void list_choices(playback *playback, snapshot_content content)
{
    const via_reader_info *info = via_reader_get_info(playback->loader.reader);
    body_columns ours = body_columns_find(info, false);
    for (uint32_t i = 0; i < info->attribute_count; i++) {
        if (!is_position_or_colour(info, i) && i != ours.offset && i != ours.colour)
            cJSON_AddItemToArray(playback->choices, cJSON_CreateString(info->attributes[i].name));
    }
    if (offers_speed(info, content) &&
        info->attributes[info->roles[VIA_ROLE_VELOCITY].attribute].components == 1)
        (void)choice_named(playback->choices, ATTRIBUTE_SPEED);
}

/* Whether the text picks one component of a vector, as "name[2]" or a column's number does. */
static bool names_component(const char *text)
{
    static const char digits[] = "0123456789";
    const char *bracket = strrchr(text, '[');
    return text[strspn(text, digits)] == '\0' ||
           (bracket && strcmp(bracket + 1 + strspn(bracket + 1, digits), "]") == 0);
}

static via_status find_asked(playback *playback, snapshot_content content)
{
    const options *options = playback->options;
    const via_reader_info *info = via_reader_get_info(playback->loader.reader);
    const char *asked = options->colour_by;
    uint32_t index = 0;
    uint32_t component = 0;
    via_status found = via_reader_find(playback->loader.reader, asked, &index, &component);

    char name[VIA_MESSAGE_SIZE];
    if (found == VIA_OK) {
        VIA_FORMAT(name, "%s", info->attributes[index].name);
        if (info->attributes[index].components > 1 && names_component(asked))
            VIA_APPEND(name, "[%" PRIu32 "]", component);
    } else if (strcmp(asked, ATTRIBUTE_SPEED) == 0 && offers_speed(info, content)) {
        VIA_FORMAT(name, "%s", asked);
    } else if (strcmp(asked, content == SNAPSHOT_SCENE ? ATTRIBUTE_SPEED : "height") != 0) {
        return found;
    } else if (options->colour_scale > SCALE_LINEAR) {
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "%s has only a linear scale; give --colour-by one of the file's attributes",
                        asked);
    } else {
        return VIA_OK;
    }
    playback->asked = choice_named(playback->choices, name);
    return playback->asked ? VIA_OK : VIA_NO_MEMORY("the attributes' names");
}

/* Atoms with no colours are best told apart by their kind. NULL if the file has none. */
static const char *usual_attribute(const playback *playback)
{
    static const char *const kinds[] = {"element", "species", "type"};
    const options *options = playback->options;
    const via_reader_info *info = via_reader_get_info(playback->loader.reader);
    if (options->colours || options->has_colour_limits || reading_has(info, VIA_ROLE_COLOUR) ||
        holds_bodies(info))
        return NULL;

    for (size_t i = 0; i < VIA_COUNT(kinds); i++) {
        for (const cJSON *choice = playback->choices->child; choice; choice = choice->next) {
            if (via_text_equal_ignoring_case(choice->valuestring, kinds[i], SIZE_MAX))
                return choice->valuestring;
        }
    }
    return NULL;
}

static via_status check_scale(const playback *playback)
{
    const options *options = playback->options;
    const attribute_summary *summary = &playback->summary;
    bool wants_numbers = options->has_colour_limits || options->colour_scale == SCALE_LINEAR ||
                         options->colour_scale == SCALE_LOG;
    if (summary->has_words && wants_numbers)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "'%s' holds words, so it can be shown only as categories", playback->asked);
    if (options->colour_scale == SCALE_LOG && summary->all.most <= 0 &&
        !playback_is_series(playback))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "'%s' has no value above zero, so it cannot have a log scale",
                        playback->asked);
    return VIA_OK;
}

/* A series may begin with empty frames. The first that has points decides the framing. */
static via_status read_first(playback *playback, snapshot_content content)
{
    via_reader *reader = playback->loader.reader;
    const via_reader_info *info = via_reader_get_info(reader);
    snapshot *shown = &playback->shown;
    cloud_basis basis = {.stellar = holds_bodies(info) && !reading_has(info, VIA_ROLE_COLOUR)};
    VIA_TRY(snapshot_read(reader, playback->wanted.attribute, content, basis, shown));

    for (uint64_t frame = 1; shown->cloud.count == 0 && frame < playback->frame_count; frame++) {
        snapshot_destroy(shown);
        VIA_TRY(via_reader_seek(reader, frame));
        VIA_TRY(snapshot_read(reader, playback->wanted.attribute, content, basis, shown));
    }
    if (shown->cloud.count + shown->scene.count == 0)
        return VIA_FAIL(VIA_ERROR_FILE, "'%s' has no particles in %s", info->path,
                        playback_is_series(playback) ? "any frame" : "that frame");

    playback->summary = shown->attribute.summary;
    playback->loader.basis = shown->cloud.basis;
    playback->loader.content =
        playback_is_series(playback) ? SNAPSHOT_CLOUD : SNAPSHOT_ATTRIBUTE_ONLY;
    return playback->asked ? check_scale(playback) : VIA_OK;
}

static via_status open_files(playback *playback)
{
    const options *options = playback->options;
    via_reader_desc desc = reading_desc(options);
    bool is_series = options->file_count > 1 || options->has_frame;
    if (is_series && !options->simulation && !options->kernel)
        desc.complete = false;
    desc.metres = true;
    desc.progress = loader_note_progress;
    desc.user = &playback->loader;
    VIA_TRY(via_reader_open(&desc, &playback->loader.reader));

    snapshot_content content = SNAPSHOT_CLOUD;
    VIA_TRY(choose_content(playback, &content));
    list_choices(playback, content);
    if (options->colour_by)
        VIA_TRY(find_asked(playback, content));

    playback->wanted = (snapshot_key){desc.frame, options->colour_by ? playback->asked
                                                                     : usual_attribute(playback)};
    playback->can_cycle = can_be_read_again(playback) && playback->choices->child;
    bool saves = options->save && content == SNAPSHOT_SCENE;
    return read_first(playback, saves ? SNAPSHOT_SCENE_TO_SAVE : content);
}

via_status playback_open(const options *options, playback *playback)
{
    *playback = (struct playback){
        .options = options, .choices = cJSON_CreateArray(), .warnings = cJSON_CreateArray()};
    if (!playback->choices || !playback->warnings)
        return VIA_NO_MEMORY("reading the file");

    console_start_loading();
    via_status status = open_files(playback);
    console_end_progress();
    VIA_TRY(status);

    playback_warn(playback);
    if (via_reader_get_info(playback->loader.reader)->geographic)
        console_note("x and y are longitude and latitude, so they are drawn in metres");

    double usual_rate = (double)playback->frame_count / SERIES_SECONDS;
    playback->rate = options->fps != 0 ? (double)options->fps
                                       : fmin(fmax(usual_rate, SLOWEST_RATE), FASTEST_RATE);
    return VIA_OK;
}

void playback_close(playback *playback)
{
    loader_destroy(&playback->loader);
    snapshot_destroy(&playback->shown);
    cJSON_Delete(playback->choices);
    cJSON_Delete(playback->warnings);
}
