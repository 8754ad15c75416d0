#version 450

layout(push_constant) uniform Camera { float aspect; float angle; float sea_level; };

layout(location = 0) in vec4 vertex; // x, y, height, and how brightly it is lit
layout(location = 0) out vec2 on_map;
layout(location = 1) out float light;
layout(location = 2) out float above_sea;

void main()
{
    on_map = 0.5 + 0.5 * vertex.xy;
    light = vertex.w;
    above_sea = vertex.z - sea_level;

    vec2 ground = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * vertex.xy;
    float up = 0.3 * above_sea - 0.1;
    vec3 eye = vec3(ground.x, 0.6 * ground.y - 0.8 * up, 3.4 - 0.8 * ground.y - 0.6 * up);
    gl_Position = vec4(3.5 * eye.x / aspect + 0.33 * eye.z, 3.5 * eye.y, eye.z - 1.0, eye.z);
}
