#include "io/roles/names.h"

#include "base/common.h"
#include "io/text/words.h"

#define LONGEST_NAME 48
#define WEAK_RANK 100 /* added for a name that only sometimes means the role */

/* Lower-case letters and digits. */
typedef struct plain_name {
    char text[LONGEST_NAME];
    size_t length;
    size_t last_word; /* where it starts */
} plain_name;

static const struct {
    int role;
    const char *stems; /* whole for a vector; else with an axis before or after */
} vectors[] = {
    {VIA_ROLE_POSITION, "pos position positions coord coords coordinate coordinates point points "
                        "xyz loc location centroid center centre utm vertex vertices "},
    {VIA_ROLE_VELOCITY, "v vel velo velocity velocities "},
    {VIA_ROLE_COLOUR, "rgb rgba color colors colour colours "},
};

static const struct {
    int role;
    const char *names;
} scalars[] = {
    {VIA_ROLE_POSITION, "x px rx xu easting eastings east "},
    {VIA_ROLE_POSITION + 1, "y py ry yu northing northings north "},
    {VIA_ROLE_POSITION + 2, "z pz rz zu elevation elev ele altitude alt height "},
    {VIA_ROLE_COLOUR, "r rf red diffusered colorr "},
    {VIA_ROLE_COLOUR + 1, "g gf green diffusegreen colorg "},
    {VIA_ROLE_COLOUR + 2, "b bf blue diffuseblue colorb "},
    {VIA_ROLE_MASS, "m mass masses "},
    {VIA_ROLE_SOFTENING, "eps softening "},
    {ROLE_LONGITUDE, "lon long lng longitude decimallongitude gpslongitude "},
    {ROLE_LATITUDE, "lat latitude decimallatitude gpslatitude "},
};

/* yt writes a field as "('all', 'particle_mass')". */
static cell without_tuple(cell name)
{
    const char *comma = io_cell_has(name, ',') ? memchr(name.text, ',', name.length) : NULL;
    if (!comma || name.text[0] != '(')
        return name;
    return (cell){comma, (size_t)(name.text + name.length - comma)};
}

/* A bracket ends the name, unless it holds an index. */
static plain_name simplify(cell name)
{
    plain_name plain = {0};
    bool after_gap = false;
    name = without_tuple(name);
    for (size_t i = 0; i < name.length && plain.length < LONGEST_NAME; i++) {
        char next = name.text[i];
        bool index = next == '[' && i + 3 == name.length && strchr("012", name.text[i + 1]);
        if (strchr("([/", next) && !index && plain.length != 0)
            break;

        if (next >= 'A' && next <= 'Z')
            next = (char)(next - 'A' + 'a');
        bool kept = (next >= 'a' && next <= 'z') || (next >= '0' && next <= '9');
        if (kept && after_gap)
            plain.last_word = plain.length;
        if (kept)
            plain.text[plain.length++] = next;
        after_gap = !kept;
    }
    return plain;
}

static int role_of_component(cell name)
{
    cell front = {name.text, name.length - 1};
    cell back = {name.text + 1, name.length - 1};
    for (size_t i = 0; i < VIA_COUNT(vectors); i++) {
        for (int axis = 0; axis < 3; axis++) {
            char letter = (char)('x' + axis);
            char last = name.text[name.length - 1];
            bool numbered = last == '0' + axis && front.length > 1;
            if (((last == letter || numbered) && io_cell_is_one_of(front, vectors[i].stems)) ||
                (name.text[0] == letter && io_cell_is_one_of(back, vectors[i].stems)))
                return vectors[i].role + axis;
        }
    }
    return NO_ROLE;
}

static int role_of(cell name, bool is_vector)
{
    static const char prefix[] = "particle";
    size_t length = strlen(prefix);
    if (name.length > length && memcmp(name.text, prefix, length) == 0)
        name = (cell){name.text + length, name.length - length};
    if (name.length == 0)
        return NO_ROLE;

    for (size_t i = 0; i < VIA_COUNT(vectors) && is_vector; i++) {
        if (io_cell_is_one_of(name, vectors[i].stems))
            return vectors[i].role;
    }
    for (size_t i = 0; i < VIA_COUNT(scalars) && !is_vector; i++) {
        if (io_cell_is_one_of(name, scalars[i].names))
            return scalars[i].role;
    }
    return is_vector ? NO_ROLE : role_of_component(name);
}

named_role io_role_of_name(cell name, bool is_vector)
{
    plain_name plain = simplify(name);
    int role = role_of((cell){plain.text, plain.length}, is_vector);
    if (role != NO_ROLE)
        return (named_role){role, plain.length};

    /* As in "x_kpc". A unit of one letter is as often a subscript, but for metres. */
    cell unit = {plain.text + plain.last_word, plain.length - plain.last_word};
    if (io_cell_is_unit(unit) && (unit.length > 1 || io_cell_is(unit, "m")))
        role = role_of((cell){plain.text, plain.last_word}, is_vector);
    return (named_role){role, WEAK_RANK + plain.last_word};
}

bool io_name_has_role(cell name)
{
    return io_role_of_name(name, false).role != NO_ROLE;
}

cell io_unit_of_name(cell name)
{
    size_t end = name.length - (name.length != 0 && strchr(")]", name.text[name.length - 1]));
    size_t begin = end;
    while (begin != 0 && !strchr("([_ ", name.text[begin - 1]))
        begin--;
    cell unit = {name.text + begin, end - begin};
    return begin != 0 && io_cell_is_unit(unit) ? unit : (cell){"", 0};
}

bool io_name_is_placeholder(cell name)
{
    plain_name plain = simplify(name);
    cell stem = {plain.text, plain.length};
    while (stem.length != 0 && stem.text[stem.length - 1] <= '9')
        stem.length--;
    return stem.length < plain.length &&
           (stem.length == 0 || io_cell_is_one_of(stem, "v var col column field f unnamed "));
}

bool io_name_is_row_number(cell name)
{
    return io_cell_is_one_of(name, "id index ") || io_cell_is(name, "Unnamed: 0");
}
