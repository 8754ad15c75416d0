"""What the fuzzer of each text format starts from."""

from text_files import FILES, SAVED, trajectory

LEDGER = 'Month,Sum\n,USD\nJan,"$1,564.00"\nFeb,($250.50)\nMar,n/a\nTotal,"$1,313.50"\n'

SEEDS = {name: text.encode()[:1200].rpartition(b"\n")[0] for name, text in FILES.items()}
SEEDS |= {f"{kind} frames": "".join(trajectory(kind, 3)).encode() for kind in ("lammps", "xyz")}
SEEDS |= {f"text {way}": save(LEDGER) for way, save in SAVED.items()}
SEEDS |= {f"gzip {way}": SAVED[way](FILES["lammps"] * 2) for way in SAVED if "gzip" in way}
