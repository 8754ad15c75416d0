/* A step of your own, for 'viaduct particles --kernel vortex.cu'. Edit and save it while it runs.
 * The scene is centred on the origin with a radius near 1, and a position's w is its mass. */
extern "C" __global__ void step(float4 *positions, float4 *velocities, unsigned count, float time,
                                float time_step)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;

    float4 at = positions[i];
    float radius = sqrtf(at.x * at.x + at.y * at.y);
    float turn = time_step / (0.2F + radius);
    velocities[i].z = 0.1F * sinf(6 * radius - 3 * time);

    positions[i].x = at.x * cosf(turn) - at.y * sinf(turn);
    positions[i].y = at.x * sinf(turn) + at.y * cosf(turn);
    positions[i].z = at.z + time_step * velocities[i].z;
}
