#version 450
// kernels/render/glow.h, for the graphics pipeline. Level 0 is the image that the points were drawn to,
// so the buffer holds the levels from 1 on.

layout(local_size_x = 16, local_size_y = 8) in;

struct Level {
    ivec2 size;
    uint offset;
    uint padding;
};

#ifdef VULKAN
layout(push_constant)
#else
layout(std140, binding = 0)
#endif
uniform Pass {
    Level fine;
    Level coarse;
    uint action;
    float keep;
    float take;
} pass;

layout(binding = 0, rgba32f) readonly uniform image2D light;
layout(binding = 1, rgba8) uniform image2D target;
layout(binding = 2, std430) buffer Levels {
    vec4 texels[];
};
layout(binding = 2, std430) buffer Layers {
    uint layers[];
};

const uint SHRINK = 0u;
const uint SPREAD = 1u;
const uint OVERLAY = 3u;
const uint RELIEF = 4u;
const float RELIEF_STRENGTH = 0.045;
const float RELIEF_DARKEST = 0.25;
const vec3 BACKGROUND = vec3(3.0, 4.0, 9.0) / 255.0;
const float GAIN = 0.42;
const float BLINDING = 1e12;

uint index_of(Level level, ivec2 at)
{
    ivec2 full = imageSize(light);
    return level.offset - uint(full.x * full.y) + uint(at.y * level.size.x + at.x);
}

vec4 fetch(Level level, ivec2 at)
{
    at = clamp(at, ivec2(0), level.size - 1);
    if (level.offset == 0u)
        return imageLoad(light, at);
    return texels[index_of(level, at)];
}

vec4 shrink(ivec2 at)
{
    const vec4 taps = vec4(0.125, 0.375, 0.375, 0.125);
    vec4 sum = vec4(0.0);
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            sum += taps[row] * taps[column] * fetch(pass.fine, 2 * at - 1 + ivec2(column, row));
    }
    return sum;
}

vec4 enlarge(ivec2 at)
{
    const vec2 taps = vec2(0.75, 0.25);
    ivec2 side = (at & 1) * 2 - 1;
    vec4 sum = vec4(0.0);
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++)
            sum += taps[row] * taps[column] * fetch(pass.coarse, at / 2 + side * ivec2(column, row));
    }
    return pass.take * sum;
}

vec4 soften(ivec2 at)
{
    const vec3 taps = vec3(0.2, 0.6, 0.2);
    vec4 sum = vec4(0.0);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            sum += taps[row] * taps[column] * fetch(pass.fine, at - 1 + ivec2(column, row));
    }
    return sum;
}

vec3 tone(vec3 sum)
{
    float peak = max(sum.r, max(sum.g, sum.b));
    if (!(peak < BLINDING))
        return vec3(1.0);

    vec3 linear = GAIN * inversesqrt(1.0 + peak) * sum + BACKGROUND * BACKGROUND;
    return sqrt(linear * inversesqrt(1.0 + linear * linear));
}

vec4 overlay(ivec2 at)
{
    vec4 over = unpackUnorm4x8(layers[at.y * pass.fine.size.x + at.x]);
    return over + (1.0 - over.a) * imageLoad(target, at);
}

// kernels/render/relief.h. The image holds each pixel's colour and nearness.
vec3 relief(ivec2 at)
{
    const ivec2 sides[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
    vec4 own = imageLoad(light, at);
    if (own.a == 0.0)
        return BACKGROUND;

    float behind = 0.0;
    for (int side = 0; side < 4; side++) {
        ivec2 other = at + sides[side] * int(pass.keep);
        if (other == clamp(other, ivec2(0), pass.fine.size - 1))
            behind += max(imageLoad(light, other).a / own.a - 1.0, 0.0);
    }
    float steps = behind * pass.take / pass.keep;
    return own.rgb * mix(RELIEF_DARKEST, 1.0, 1.0 / (1.0 + RELIEF_STRENGTH * steps));
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, pass.action == SHRINK ? pass.coarse.size : pass.fine.size)))
        return;

    if (pass.action == SHRINK)
        texels[index_of(pass.coarse, at)] = shrink(at);
    else if (pass.action == SPREAD)
        texels[index_of(pass.fine, at)] = pass.keep * fetch(pass.fine, at) + enlarge(at);
    else if (pass.action == RELIEF)
        imageStore(target, at, vec4(relief(at), 1.0));
    else if (pass.action == OVERLAY)
        imageStore(target, at, overlay(at));
    else
        imageStore(target, at, vec4(tone((pass.keep * soften(at) + enlarge(at)).rgb), 1.0));
}
