#version 450

layout(push_constant) uniform Display { vec2 size; };

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_tint;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main()
{
    uv = vertex_uv;
    tint = vertex_tint;
    gl_Position = vec4(2.0 * position / size - 1.0, 0.0, 1.0);
}
