#version 450
// kernels/render/spheres.h, for the graphics pipeline: each instance is a rectangle round one sphere.

#ifdef VULKAN
layout(push_constant)
#define CORNER gl_VertexIndex
#else
layout(std140, binding = 0)
#define CORNER gl_VertexID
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
layout(location = 0) flat out vec4 sphere; // the centre, then the radius
layout(location = 1) flat out vec3 paint;
layout(location = 2) flat out vec4 lens; // the picture's middle, the focal length, the nearest depth
layout(location = 3) flat out float orthographic_depth;

const vec4 CLIPPED = vec4(0.0, 0.0, -2.0, 1.0);

void main()
{
    vec4 point = vec4(position, 1.0);
    vec2 middle = vec2(style.size) / 2.0;
    float depth = dot(style.to_depth, point);
    bool orthographic = style.orthographic_depth > 0.0;
    float apparent = orthographic ? style.orthographic_depth : depth;
    vec2 across = (vec2(dot(style.to_x, point), dot(style.to_y, point)) - middle * apparent) /
                  style.focal_length;
    float radius = style.sphere_radius * colour.a;

    vec2 side = vec2(CORNER & 1, CORNER >> 1) * 2.0 - 1.0;
    vec2 edge = across + side * radius;
    edge /= orthographic ? vec2(apparent) : depth - radius * sign(edge * side);
    bool visible = depth - radius > style.nearest && !isnan(edge.x + edge.y);
    vec2 corner = clamp(edge * style.focal_length / middle, -1.0, 1.0);
    gl_Position = visible ? vec4(corner, 0.5, 1.0) : CLIPPED;

    sphere = vec4(across, depth, radius);
    paint = colour.rgb;
    lens = vec4(middle, style.focal_length, style.nearest);
    orthographic_depth = style.orthographic_depth;
}
