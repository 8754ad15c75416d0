#include "demos/files/particle_batch.h"

#include "base/common.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define LONGEST_NAME 30

attribute attribute_named(const char *name, size_t length)
{
    static const char *const names[] = {
        " x px posx xpos positionx coordx xcoord points0 easting ",
        " y py posy ypos positiony coordy ycoord points1 northing ",
        " z pz posz zpos positionz coordz zcoord points2 elevation height ",
        " vx velx xvel velocityx xvelocity velocity0 ",
        " vy vely yvel velocityy yvelocity velocity1 ",
        " vz velz zvel velocityz zvelocity velocity2 ",
        " r red diffusered ",
        " g green diffusegreen ",
        " b blue diffuseblue ",
        " m mass masses ",
        " eps softening ",
    };
    char word[LONGEST_NAME + 3] = " ";
    size_t used = 1;
    for (size_t i = 0; i < length && !strchr("([", name[i]) && used <= LONGEST_NAME; i++) {
        if (isalnum((unsigned char)name[i]))
            word[used++] = (char)tolower((unsigned char)name[i]);
    }
    word[used] = ' ';

    for (size_t i = 0; i < VIA_COUNT(names); i++) {
        if (strstr(names[i], word))
            return (attribute)i;
    }
    return ATTRIBUTES;
}

/* Seven columns have an intensity before the colours. */
size_t colour_column_of(size_t width)
{
    return width == 7 ? 4 : (width >= 6 ? 3 : 0);
}

bool batch_has_colours(const particle_batch *batch)
{
    double greatest = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        for (size_t i = 0; i < batch->count; i++) {
            double value = batch->values[COLOUR + channel][i];
            if (!(value >= 0 && value <= 255) || value != floor(value))
                return false;
            greatest = fmax(greatest, value);
        }
    }
    return greatest > 1;
}
