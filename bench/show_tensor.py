"""Times a 1080p float32 tensor on its way to a graphics API's image. Needs PyTorch and moderngl."""

import statistics
import time
from collections.abc import Callable

import moderngl
import torch
import viaduct

HEIGHT, WIDTH = 1080, 1920
BATCHES = 7
FRAMES = 30


def microseconds(frame: Callable[[], object], frames: int = FRAMES) -> float:
    times = []
    for _ in range(1 + BATCHES):
        start = time.perf_counter()
        for _ in range(frames):
            frame()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) / frames)
    return 1e6 * statistics.median(times[1:])


def compare(channels: int) -> None:
    tensor = torch.rand(HEIGHT, WIDTH, channels, device="cuda")
    pinned = torch.empty(tensor.shape, pin_memory=True)
    context = moderngl.create_context(standalone=True, backend="egl")
    texture = context.texture((WIDTH, HEIGHT), channels, dtype="f4")
    viewer = viaduct.Viewer(headless=True)

    def upload(host: torch.Tensor) -> None:
        texture.write(host.numpy())
        context.finish()

    def update() -> None:
        viewer.update(tensor, colour_map="grey", legend=False)

    def deliver() -> None:
        update()
        viewer.wait()

    baseline = microseconds(lambda: upload(tensor.cpu()))
    rows = {
        ".cpu() and an upload": baseline,
        "the same through pinned memory": microseconds(lambda: upload(pinned.copy_(tensor))),
        "update, and wait for the image": microseconds(deliver),
        "update alone": microseconds(update, 10 * FRAMES),
    }
    if (viewer.frame()[..., :channels] - 255 * tensor).abs().max() > 1.01:
        raise SystemExit("the viewer's picture is wrong")
    if texture.read() != tensor.cpu().numpy().tobytes():
        raise SystemExit("the baseline's texture is wrong")

    print(f"{HEIGHT} x {WIDTH} x {channels} on {torch.cuda.get_device_name()}, {viewer.wait().api}")
    for name, cost in rows.items():
        print(f"  {name:32}{cost:10.1f} us{baseline / cost:8.1f} times")
    viewer.close()
    context.release()


if __name__ == "__main__":
    compare(3)
    compare(1)
