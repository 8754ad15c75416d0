#version 450

layout(binding = 0) uniform sampler2D map;

layout(location = 0) in vec2 on_map;
layout(location = 1) in float light;
layout(location = 2) in float above_sea;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(light * texture(map, on_map).rgb, 1.0);
    if (above_sea < 0.0)
        discard;
}
