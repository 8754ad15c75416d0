"""Describes a build's public interface, and compares it with a release's record.

As a program, it records the build that VIADUCT names in a new folder of tests/release.
"""

import hashlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import viaduct as package

ROOT = Path(__file__).resolve().parents[2]
RECORDS = ROOT / "tests" / "release"
HEADERS = sorted((ROOT / "include" / "viaduct").glob("*.h"))
LIBRARIES = ("libviaduct", "libviaduct_view")
COMMANDS = ("particles", "scan", "inspect", "info", "conformance", "bench")
ONE_FRAME = ("--headless", "--frames", "1", "--size", "64x64")
REPORTS = (
    ("info",),
    ("inspect", "-"),
    ("particles", "--count", "100", *ONE_FRAME),
    ("scan", *ONE_FRAME),
    ("scan", "--print"),
    ("conformance", "--compute", "cpu", "--filter", "misuse.while_mapped"),
    ("bench", "--filter", "scan.u32.64K"),
)


def run(*command, piped=None):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    stdin = {"input": piped} if piped else {"stdin": subprocess.DEVNULL}
    done = subprocess.run(
        command, **stdin, env=environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def has_debug_information(library):
    return ".debug_info" in run("readelf", "-S", library)


def dump_abi(library, folder, headers=HEADERS):
    assert has_debug_information(library), f"{library} has no debug information"
    flags = ["--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed", "--no-architecture"]
    flags += ["--no-show-locs", "--drop-private-types", "--drop-undefined-syms"]
    flags += ["--exported-interfaces-only", "--type-id-style", "hash"]
    for header in [*headers, "/usr/include/stdint.h"]:
        flags += ["--header-file", header]

    dump = folder / f"{library.stem}.abi"
    dump.write_text(run("abidw", *flags, library).replace(f"{ROOT}/", ""))
    assert any(members([dump])), f"abidw saw no struct of {library}; build it without ccache"
    return dump


def offset_of(member):
    return int(member.get("layout-offset-in-bits"))


def reserved_bits(tree):
    """For each struct with a `reserved` member, the bits from there to whatever follows."""
    spans = {}
    for struct in tree.iterfind(".//class-decl[@size-in-bits]"):
        fields = struct.findall("data-member")
        ends = [*map(offset_of, fields[1:]), int(struct.get("size-in-bits"))]
        for field, end in zip(fields, ends, strict=False):
            if field[0].get("name") == "reserved":
                spans[struct.get("name")] = range(offset_of(field), end)
    return spans


def write_without(spans, tree, path):
    for struct in tree.iter("class-decl"):
        for field in struct.findall("data-member"):
            if offset_of(field) in spans.get(struct.get("name"), ()):
                struct.remove(field)
    tree.write(path)
    return path


def compare_abi(record, dump):
    """New members may take reserved space, so abidiff sees neither side's members there."""
    released, present = ElementTree.parse(record / dump.name), ElementTree.parse(dump)
    spans = reserved_bits(released)
    before = write_without(spans, released, dump.with_suffix(".before"))
    after = write_without(spans, present, dump.with_suffix(".after"))

    # abidiff 2.2 crashes if the rule for growth meets a struct that the record only declares.
    declared = released.iterfind(".//class-decl[@is-declaration-only]")
    names = "|".join(struct.get("name") for struct in declared)
    rule, growth = (record / "growth.abignore").read_text(), dump.with_suffix(".abignore")
    growth.write_text(f"{rule}  name_not_regexp = ^({names})$\n")
    run("abidiff", "--no-added-syms", "--no-architecture", "--suppr", growth, before, after)


def missing_from(lines, record):
    return sorted(set((record / "interface.txt").read_text().splitlines()) - set(lines))


def spell(types, key):
    kind = types[key]
    if kind.get("name"):
        return kind.get("name")
    counts = "".join(f"[{each.get('length')}]" for each in kind.iter("subrange"))
    suffix = "*" if kind.tag == "pointer-type-def" else counts
    return (spell(types, kind.get("type-id")) if kind.get("type-id") else "function") + suffix


def members(dumps):
    """Each one's offset and type, which the rule for growing structs would hide from abidiff."""
    for tree in map(ElementTree.parse, dumps):
        types = {each.get("id"): each for each in tree.iter()}
        for struct in tree.iter("class-decl"):
            for member in struct.iter("data-member"):
                name, kind = member[0].get("name"), spell(types, member[0].get("type-id"))
                if struct.get("name").startswith("via_") and name != "reserved":
                    offset = offset_of(member) // 8
                    yield f"member {struct.get('name')}.{name} {kind} at {offset}"


def constants(folder, headers=HEADERS):
    text = "".join(header.read_text() for header in headers)
    names = re.findall(r"^(?:#define (?!VIA_VERSION)(VIA_\w+) \d|    (VIA_\w+) =)", text, re.M)
    source = "".join(f'#include "{header}"\n' for header in headers)
    source += "#include <stdio.h>\nint main(void) {"
    source += "".join(f'printf("constant {a + b} %ld\\n", (long){a + b});' for a, b in names)
    run("cc", "-xc", f"-I{headers[0].parents[1]}", "-o", folder / "list", "-", piped=source + "}")
    return run(folder / "list").splitlines()


def flags(program):
    for command in COMMANDS:
        for flag, value in re.findall(r"^  (--\S+) ?(\S*)", run(program, command, "--help"), re.M):
            for choice in value.split("|") if value.islower() else [""]:
                yield f"flag {command} {flag} {choice}".strip()


def keys(value, path):
    for each in value if isinstance(value, list) else []:
        yield from keys(each, path)
    for key, each in value.items() if isinstance(value, dict) else []:
        yield f"{path}.{key}"
        yield from keys(each, f"{path}.{key}")


def json_keys(program, reports=REPORTS):
    for arguments in reports:
        piped = "x y z m\n1 2 3 4\n" if "-" in arguments else None
        report = json.loads(run(program, *arguments, "--json", piped=piped))
        yield from keys(report, f"json {arguments[0]}")


def python_names(name, thing):
    yield f"python {name}"
    if inspect.isfunction(thing):
        for index, each in enumerate(inspect.signature(thing).parameters.values()):
            place = index if each.kind == each.POSITIONAL_OR_KEYWORD else each.kind.name.lower()
            yield f"python {name}({each.replace(annotation=each.empty)}) {place}"
    elif inspect.isclass(thing):
        for base in (base for base in thing.__mro__ if base.__module__.startswith("viaduct")):
            for key, member in vars(base).items():
                if not key.startswith("_") or (
                    key == "__init__" and base.__name__ in ("Bridge", "Viewer")
                ):
                    yield from python_names(f"{name}.{key}", member)


def python_interface():
    for name in package.__all__:
        yield from python_names(name, getattr(package, name))


def describe(program, folder):
    """Writes a build's ABI dumps and its interface.txt into `folder`."""
    dumps = [dump_abi(program.parent / f"{name}.so", folder) for name in LIBRARIES]
    lines = {*members(dumps), *flags(program), *json_keys(program), *python_interface()}
    with tempfile.TemporaryDirectory() as scratch:
        lines.update(constants(Path(scratch)))
    (folder / "interface.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))


def digest(record):
    """What `sha256sum * | sha256sum` prints in the record's folder."""
    sums = (
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
        for file in sorted(record.iterdir())
    )
    return hashlib.sha256("".join(sums).encode()).hexdigest()


def record_release(program, version, records=RECORDS):
    record = records / version
    if record.exists():
        sys.exit(f"release {version} is recorded already; raise the version in base.h first")

    latest = max(records.iterdir(), key=lambda each: [*map(int, each.name.split("."))])
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / version
        draft.mkdir()
        describe(program, draft)
        shutil.copy(latest / "growth.abignore", draft)
        shutil.copytree(draft, record)
    return record


if __name__ == "__main__":
    made = record_release(Path(os.environ["VIADUCT"]), sys.argv[1])
    print(f'Add "{made.name}": "{digest(made)}" to DIGESTS in tests/command/test_release.py.')
