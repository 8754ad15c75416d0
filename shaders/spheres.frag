#version 450

layout(location = 0) flat in vec4 sphere;
layout(location = 1) flat in vec3 paint;
layout(location = 2) flat in vec4 lens;
layout(location = 3) flat in float orthographic_depth;
layout(location = 0) out vec4 result;

const vec3 LAMP = vec3(-0.40, -0.60, -0.69);
const vec3 HALFWAY = vec3(-0.22, -0.33, -0.918);

void main()
{
    vec3 ray = vec3((gl_FragCoord.xy - lens.xy) / lens.z, 1.0);
    vec3 centre = sphere.xyz;
    if (orthographic_depth > 0.0) {
        centre.xy -= ray.xy * orthographic_depth;
        ray.xy = vec2(0.0);
    }

    float closest = dot(ray, centre) / dot(ray, ray);
    vec3 offset = closest * ray - centre;
    float spare = sphere.w * sphere.w - dot(offset, offset);
    if (!(spare > 0.0))
        discard;

    float back = sqrt(spare / dot(ray, ray));
    vec3 normal = (offset - back * ray) / sphere.w;
    float facing = max(dot(normal, LAMP), 0.0);
    float gloss = pow(max(dot(normal, HALFWAY), 1e-6), 32.0);
    result = vec4(paint * (0.22 + 0.78 * facing) + 0.35 * gloss, 1.0);
    gl_FragDepth = lens.w / (closest - back);
}
