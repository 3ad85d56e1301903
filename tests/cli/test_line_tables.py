"""Source lines, and what plugins learn about a module's file."""
import os
import re
from pathlib import Path

import pytest

from harness import TEST_PLUGINS, run, write, xhost
from naming import compile_app, module_facts, recording_of

PLAIN = "int main(void) {\n  return 0;\n}\n"


def innermost(binary):
    """For each byte of code: the function, file, line, column and discriminator."""
    text = xhost("--plugin", TEST_PLUGINS / "inline_stacks.so", "-m", binary.path,
                 recording_of(binary, binary["main"]).write()).stdout
    return [line.split("\t")[1].split("|")[:5] for line in text.splitlines() if "\t" in line]


def facts_of(binary, *options):
    return module_facts(*options, recording_of(binary, binary["main"]).write())["app"]


@pytest.mark.parametrize("version", [3, 4, 5])
def test_a_discriminator_keeps_all_its_bits(version):
    values = [1, (1 << 24) - 1, 1 << 24, (1 << 31) - 1, 0xb200_0007, (1 << 32) - 1]
    marks = "".join(f".loc 1 {70 + number} 0 discriminator {value}\\nnop\\n"
                    for number, value in enumerate(values))
    app = compile_app(f"-gdwarf-{version}", source=f'int main(void) {{ asm("{marks}"); }}\n')
    found = {int(line): int(value) for _, _, line, _, value in innermost(app) if int(line) >= 70}
    assert found == dict(enumerate(values, 70))
    assert facts_of(app).why_no_lines == "-"


def test_paths_are_tidy_unless_a_link_is_in_the_way():
    os.makedirs("build/deep")
    os.symlink("build/deep", "link")
    here = Path.cwd()

    def path_of(written, *flags):
        app = compile_app("-g", *flags, source=f'#line 1 "{written}"\n{PLAIN}')
        return {file for name, file, *_ in innermost(app) if name == "main"}.pop()

    assert path_of("build/deep/.././..//src/./x.c") == f"{here}/src/x.c"
    assert path_of("/gone/build/../x.c") == "/gone/x.c"
    assert path_of("link/../x.c") == f"{here}/link/../x.c"
    relative = f"-fdebug-prefix-map={here}=./build-static"
    assert path_of("../Objects/x.c", relative) == "./Objects/x.c"
    assert path_of("../../../x.c", relative) == "./../../x.c"
    assert path_of("x.c", relative) == "./build-static/x.c"


def test_the_cause_of_missing_lines_is_the_true_one():
    assert "build it with -g" in facts_of(compile_app(source=PLAIN)).why_no_lines
    app = compile_app("-g", "-gsplit-dwarf", source=PLAIN)
    next(Path().glob("*.dwo")).unlink()
    assert ".dwo is missing" in facts_of(app).why_no_lines
    app = compile_app("-g", source=PLAIN)
    run("objcopy", "--only-keep-debug", "app", "gone")
    run("objcopy", "-g", "--add-gnu-debuglink=gone", "app")
    os.unlink("gone")
    assert "is stripped" in facts_of(app).why_no_lines


def test_no_output_replaces_split_debug_data():
    app = compile_app("-g", "-gsplit-dwarf", source=PLAIN)
    split, = Path().glob("*.dwo")
    xhost("account", "--inline", "-o", split, recording_of(app, app["main"]).write(), status=2)
    assert split.read_bytes().startswith(b"\x7fELF")


def section_bytes(name):
    run("objcopy", "--dump-section", f"{name}=section", "app", "/dev/null")
    return Path("section").read_bytes()


@pytest.mark.parametrize("section, damage, cause", [
    (".debug_line", lambda data: data[:4] + b"\x09" + data[5:], "unknown version 9"),
    (".debug_line", lambda data: data[:-1] + b"\x7f", "damaged or cut short"),
    (".debug_line", lambda data: data[:-9], "header is damaged"),
    (".debug_info", lambda data: data[:4] + b"\x09" + data[5:], "version")])
def test_damage_is_reported_once(section, damage, cause):
    app = compile_app("-g", source=PLAIN)
    write("damaged", damage(section_bytes(section)))
    run("objcopy", "--update-section", f"{section}=damaged", "app")
    why = facts_of(app).why_no_lines
    assert cause in why and "-g" not in why
    warnings = xhost("account", "--by", "line", "perf.data").stderr
    assert len(re.findall("cannot read its debug data.*" + cause, warnings)) == 1


@pytest.mark.parametrize("packing", ["none", "zlib", "zstd"])
def test_a_section_comes_unpacked_from_either_file(packing):
    app = compile_app("-g3", source=PLAIN)
    wanted = {name: section_bytes(name).hex() for name in [".text", ".debug_str"]}
    run("objcopy", "--only-keep-debug", f"--compress-debug-sections={packing}", "app", "app.debug")
    run("objcopy", "-g", "--add-gnu-debuglink=app.debug", "app")
    for name, contents in {**wanted, ".absent": ""}.items():
        assert facts_of(app, "--section", name).section == contents
    assert facts_of(app)[:3] == (str(app.path), f"{app.path}.debug", "-")
