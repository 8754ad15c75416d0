"""Two million particles on Lorenz's attractor, coloured by speed, with CuPy."""

import cupy
import viaduct

COUNT = 2_000_000
STEPS = 2000
TIME_STEP = 0.005

points = cupy.random.uniform(-20, 20, (COUNT, 3), dtype=cupy.float32)
x, y, z = points.T

with viaduct.Viewer("Lorenz") as viewer:
    for _ in range(STEPS):
        velocities = cupy.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z], axis=1)
        points += TIME_STEP * velocities
        speeds = cupy.linalg.norm(velocities, axis=1)
        viewer.update(points, speeds, limits=(0, 250), colour_map="temperature", blend="glow")
    viewer.save("particles.png")
    viewer.wait_until_closed()
