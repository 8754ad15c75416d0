"""Watches a network learn an image, with PyTorch."""

import torch
import viaduct

SIZE = 384
STEPS = 1500

axis = torch.linspace(-1, 1, SIZE, device="cuda")
places = torch.cartesian_prod(axis, axis)
radius, angle = places.norm(dim=1, keepdim=True), torch.atan2(places[:, :1], places[:, 1:])
hues = torch.tensor([0.0, 1.0, 2.0], device="cuda")
target = 0.5 + 0.5 * torch.cos(14 * radius + 3 * angle + hues) * torch.exp(-(radius**2))

phases = places @ (6 * torch.randn(2, 64, device="cuda"))
features = torch.cat([phases.sin(), phases.cos()], dim=1)
layers = torch.nn.Linear(128, 128), torch.nn.ReLU(), torch.nn.Linear(128, 3), torch.nn.Sigmoid()
model = torch.nn.Sequential(*layers).cuda()
optimiser = torch.optim.Adam(model.parameters())

with viaduct.Viewer("Fitting an image") as viewer:
    for step in range(1, STEPS + 1):
        guess = model(features)
        optimiser.zero_grad()
        (guess - target).square().mean().backward()
        optimiser.step()
        viewer.update(guess.view(SIZE, SIZE, 3), caption=f"step {step}")
    viewer.save("fit_image.png")
    viewer.wait_until_closed()
