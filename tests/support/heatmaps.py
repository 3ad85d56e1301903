"""Makes binaries with a known layout, and reads what heatmap and cdf write."""
import csv
import re
from collections import Counter
from xml.etree import ElementTree

from harness import run, write, xhost

SVG = "{http://www.w3.org/2000/svg}"


def binary_with(sections, *link_options, name="app"):
    """`sections` is like {(".text", 0x401000): {"main": 100}}: functions and their sizes.
    They have the XRay ids 1, 2, and so on."""
    lines, places = [], []
    for (section, address), functions in sections.items():
        lines.append(f'.section {section},"ax"')
        places.append(f"-Wl,--section-start={section}={address:#x}")
        for function, size in functions.items():
            lines += [f'.type "{function}",@function', f'"{function}": .skip {size}',
                      f'.size "{function}",{size}', '.pushsection xray_instr_map,"a"',
                      f'.quad "{function}", "{function}", 0, 0', ".popsection"]
    run("gcc", "-nostdlib", "-static", "-Wl,-e0", *places, *link_options, "-o", name,
        write(f"{name}.s", "\n".join(lines) + "\n"))
    return name


def profile_of(ranges, name="profile.pa"):
    """Pre-aggregated text from (address, count) and (start, end, count)."""
    return write(name, "".join(("S {:x} {}\n" if len(each) == 2 else "F {:x} {:x} {}\n")
                               .format(*each) for each in ranges))


def expected_blocks(ranges, size=64):
    counts = Counter()
    for *ends, count in ranges:
        for block in range(ends[0] // size, ends[-1] // size + 1):
            counts[block * size] += count
    return counts


def shown_text(output):
    """The words of a text or a picture, with one space between them."""
    if output.startswith("<svg"):
        output = " ".join(ElementTree.fromstring(output).itertext())
    return " ".join(output.split())


def hover_texts(svg):
    """The lines of each cell's title, by its address."""
    titles = ElementTree.fromstring(svg).iterfind(f".//{SVG}rect/{SVG}title")
    return {int(title.text.split()[0], 16): title.text.split("\n") for title in titles}


def drawn_counts(svg):
    return {address: int(re.search(r": ([\d,]+) \(", lines[0])[1].replace(",", ""))
            for address, lines in hover_texts(svg).items()}


def block_counts(*arguments):
    return drawn_counts(xhost("heatmap", "-f", "svg", *arguments).bytes)


def section_rows(text):
    return {row[0]: row[1:] for row in csv.reader(text.splitlines()[1:], skipinitialspace=True)}


def without_colour(text):
    return re.sub("\033\\[[0-9;]*m", "", text)


def map_rows(text):
    """(address, cells) for each row of the maps in a text."""
    return [(int(address, 16), cells) for address, cells
            in re.findall(r"(?m)^0x([0-9a-f]+): (\S+)", without_colour(text))]


def map_cells(text, size=64):
    return {address + column * size: cell for address, cells in map_rows(text)
            for column, cell in enumerate(cells) if cell != "."}
