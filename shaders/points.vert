#version 450
// kernels/render/points.h, for the graphics pipeline. Row 0 of the target is the top of the picture.

#ifdef VULKAN
layout(push_constant)
#else
layout(std140, binding = 0)
#endif
uniform Style {
    vec4 to_x;
    vec4 to_y;
    vec4 to_depth;
    ivec2 size;
    float nearest;
    float light;
    float brightest_depth;
    int radius;
    uint blend;
    float focal_length;
    float sphere_radius;
    float orthographic_depth;
} style;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 0) flat out vec4 shade;

const uint BLEND_GLOW = 1u;
const uint BLEND_RELIEF = 3u;
const vec4 CLIPPED = vec4(0.0, 0.0, -2.0, 1.0);

void main()
{
    vec4 point = vec4(position, 1.0);
    float depth = dot(style.to_depth, point);
    float apparent = style.orthographic_depth > 0.0 ? style.orthographic_depth : depth;
    vec2 pixel = vec2(dot(style.to_x, point), dot(style.to_y, point)) / apparent;
    bool visible = depth > style.nearest && all(greaterThanEqual(pixel, vec2(0.0))) &&
                   all(lessThan(pixel, vec2(style.size)));

    // Snapping to the pixel's centre makes every driver cover the pixels that the kernels do.
    vec2 centre = (floor(pixel) + 0.5) / vec2(style.size) * 2.0 - 1.0;
    gl_Position = visible ? vec4(centre, style.nearest / depth, 1.0) : CLIPPED;
    gl_PointSize = float(2 * style.radius + 1);

    float range = max(apparent, style.brightest_depth);
    float amount = style.light * colour.a / (range * range);
    if (style.blend == BLEND_GLOW)
        shade = vec4(amount * colour.rgb * colour.rgb, 0.0);
    else
        shade = vec4(colour.rgb, style.blend == BLEND_RELIEF ? style.nearest / depth : 1.0);
}
