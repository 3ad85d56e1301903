"""What C headers declare, as the compiler sees it."""
import re
from pathlib import Path
from typing import NamedTuple

from harness import run, write


class Member(NamedTuple):
    name: str
    offset: int
    size: int
    type: object


def including(names):
    return "".join(f"#include <{name}>\n" for name in names)


def prototypes(folder, names):
    """Of each function that the headers themselves declare: (header, name, its pointer's type)."""
    run("gcc", "-fsyntax-only", "-aux-info", "prototypes", "-I", folder,
        write("all.c", including(names)))
    pattern = rf"/\* {re.escape(str(folder))}/(\S+):\d+:\w+ \*/ \w+ (.*?)(\w+) (\((?!\*).*?\));"
    # The compiler spells va_list by what it is made of.
    text = Path("prototypes").read_text().replace("__va_list_tag *", "va_list")
    return [(header, name, f"{result}(*){parameters}")
            for header, result, name, parameters in re.findall(pattern, text)]


class Types:
    """The debug data of all types in some headers."""

    def __init__(self, folder, names, *flags):
        run("gcc", *flags, "-c", "-g", "-fno-eliminate-unused-debug-types", "-I", folder,
            write("types.c", including(names)))
        self.entries, above = {}, {}
        dump = run("readelf", "--debug-dump=info", "types.o").stdout
        for depth, place, tag, body in re.findall(
                r"(?m)^ <(\d+)><(\w+)>: .*DW_TAG_(\w+).*\n((?:    .*\n)*)", dump):
            entry = dict(re.findall(r"(?m)DW_AT_(\w+) *: (?:\(.*\): )?(.*)$", body),
                         tag=tag, parts=[])
            self.entries[f"<0x{place}>"] = above[int(depth)] = entry
            if int(depth):
                above[int(depth) - 1]["parts"].append(entry)

    def type_of(self, entry):
        return self.entries.get(entry.get("type"))

    def size(self, entry):
        if "byte_size" in entry:
            return int(entry["byte_size"], 0)
        size = self.size(self.type_of(entry))
        for bound in entry["parts"] if entry["tag"] == "array_type" else []:
            size *= int(bound["upper_bound"], 0) + 1
        return size

    def spelling(self, entry):
        """Nested lists that are equal for equal types."""
        while entry and entry["tag"] == "typedef":
            entry = self.type_of(entry)
        if entry is None or "name" in entry:
            return entry and entry["name"]
        if entry["tag"] == "structure_type":
            return self.members(entry)
        return [entry["tag"], self.spelling(self.type_of(entry)),
                [self.spelling(self.type_of(part)) for part in entry["parts"]]]

    def members(self, entry, start=0):
        """Those of a nameless struct or union count as its own."""
        found = []
        for part in entry["parts"]:
            offset = start + int(part.get("data_member_location", "0"), 0)
            type = self.type_of(part)
            found += ([Member(part["name"], offset, self.size(part), self.spelling(type))]
                      if "name" in part else self.members(type, offset))
        return found

    def named(self, tag):
        return {entry["name"]: entry for entry in self.entries.values()
                if entry["tag"] == tag and entry.get("name", "").lower().startswith("xh_")}

    def structs(self):
        """The members of each complete one."""
        return {name: self.members(entry) for name, entry in self.named("structure_type").items()
                if entry["parts"]}

    def sizes(self):
        return {name: self.size(entry)
                for name, entry in self.named("structure_type").items() if entry["parts"]}

    def typedefs(self):
        return {name: self.spelling(self.type_of(entry))
                for name, entry in self.named("typedef").items()}

    def enumerators(self):
        return {name: entry["const_value"] for name, entry in self.named("enumerator").items()}
