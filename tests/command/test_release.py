"""What was released still holds. With VIADUCT_RECORD set, this records the present interface."""

import inspect
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
import viaduct as package
from conftest import ROOT

RECORDS = ROOT / "tests" / "release" / "1.0"
HEADERS = sorted((ROOT / "include" / "viaduct").glob("*.h"))
LIBRARIES = ("libviaduct", "libviaduct_view")
RECORDING = "VIADUCT_RECORD" in os.environ
COMMANDS = ("particles", "scan", "inspect", "info", "conformance", "bench")
ONE_FRAME = ("--headless", "--frames", 1, "--size", "64x64")
REPORTS = (
    ("info",),
    ("inspect", "-"),
    ("particles", "--count", 100, *ONE_FRAME),
    ("scan", *ONE_FRAME),
    ("scan", "--print"),
    ("conformance", "--compute", "cpu", "--filter", "misuse.while_mapped"),
    ("bench", "--filter", "scan.u32.64K"),
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def dumps(viaduct):
    flags = ["--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed", "--no-architecture"]
    flags += ["--no-show-locs", "--drop-private-types", "--drop-undefined-syms"]
    flags += ["--exported-interfaces-only", "--type-id-style", "hash"]
    for header in [*HEADERS, "/usr/include/stdint.h"]:
        flags += ["--header-file", header]

    for name in LIBRARIES:
        library = viaduct.program.parent / f"{name}.so"
        if ".debug_info" not in run("readelf", "-S", library):
            pytest.skip("this build has no debug information; the sanitize build has")
        dump = run("abidw", *flags, library).replace(f"{ROOT}/", "")
        (viaduct.folder / f"{name}.abi").write_text(dump)
    return [viaduct.folder / f"{name}.abi" for name in LIBRARIES]


def test_the_abi_is_compatible(dumps):
    for dump in dumps:
        record = RECORDS / dump.name
        if RECORDING:
            record.write_text(dump.read_text())
        # abidiff 2.2 crashes if the rule for growth meets a struct that the record only declares.
        declared = ElementTree.parse(record).iterfind(".//class-decl[@is-declaration-only]")
        names = "|".join(struct.get("name") for struct in declared)
        growth = dump.with_suffix(".abignore")
        rule = (RECORDS / "growth.abignore").read_text()
        growth.write_text(f"{rule}  name_not_regexp = ^({names})$\n")
        run("abidiff", "--no-added-syms", "--no-architecture", "--suppr", growth, record, dump)


def spell(types, key):
    kind = types[key]
    if kind.get("name"):
        return kind.get("name")
    counts = "".join(f"[{each.get('length')}]" for each in kind.iter("subrange"))
    mark = "*" if kind.tag == "pointer-type-def" else counts
    return (spell(types, kind.get("type-id")) if kind.get("type-id") else "function") + mark


def members(dumps):
    """Each one's offset and type, which the rule for growing structs would hide from abidiff."""
    for tree in map(ElementTree.parse, dumps):
        types = {each.get("id"): each for each in tree.iter()}
        for struct in tree.iter("class-decl"):
            for member in struct.iter("data-member"):
                name, kind = member[0].get("name"), spell(types, member[0].get("type-id"))
                if struct.get("name").startswith("via_") and name != "reserved":
                    offset = int(member.get("layout-offset-in-bits")) // 8
                    yield f"member {struct.get('name')}.{name} {kind} at {offset}"


def constants(folder):
    text = "".join(header.read_text() for header in HEADERS)
    names = re.findall(r"^(?:#define (?!VIA_VERSION)(VIA_\w+) \d|    (VIA_\w+) =)", text, re.M)
    source = "".join(f"#include <viaduct/{header.name}>\n" for header in HEADERS)
    source += "#include <stdio.h>\nint main(void) {"
    source += "".join(f'printf("constant {a + b} %ld\\n", (long){a + b});' for a, b in names)
    run("cc", "-xc", f"-I{ROOT / 'include'}", "-o", folder / "list", "-", input=source + "}")
    return run(folder / "list").splitlines()


def flags(viaduct):
    for command in COMMANDS:
        for flag, value in re.findall(
            r"^  (--\S+) ?(\S*)", viaduct.run(command, "--help")[0], re.M
        ):
            for choice in value.split("|") if value.islower() else [""]:
                yield f"flag {command} {flag} {choice}".strip()


def keys(value, path):
    for each in value if isinstance(value, list) else []:
        yield from keys(each, path)
    for key, each in value.items() if isinstance(value, dict) else []:
        yield f"{path}.{key}"
        yield from keys(each, f"{path}.{key}")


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


def test_nothing_was_removed_or_changed(viaduct, dumps):
    now = {*members(dumps), *constants(viaduct.folder), *flags(viaduct)}
    for arguments in REPORTS:
        piped = "x y z m\n1 2 3 4\n" if "-" in arguments else None
        now |= {*keys(viaduct.json(*arguments, piped=piped), f"json {arguments[0]}")}
    for name in package.__all__:
        now |= {*python_names(name, getattr(package, name))}

    record = RECORDS / "interface.txt"
    if RECORDING:
        record.write_text("".join(f"{line}\n" for line in sorted(now)))
    assert sorted(set(record.read_text().splitlines()) - now) == []
