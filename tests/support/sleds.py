"""Makes binaries with an XRay instrumentation map, without clang."""
import yaml

from harness import run, write, xhost


def function_source(number, name, version):
    """Sixteen bytes of code with two sleds, and each of these in a section of its own."""
    def address(label):
        return f"{label} - ." if version >= 2 else label
    start = f".Lstart{number}"
    sleds = "".join(f".quad {address(f'{start} + {offset}')}\n.quad {address(start)}\n"
                    f".byte {kind}, 1, {version}\n.zero 13\n" for kind, offset in enumerate([0, 8]))
    return (f'.section .text.{number},"ax",%progbits\n.type "{name}",%function\n'
            f'"{name}":\n{start}:\n.zero 16\n.size "{name}", 16\n'
            f'.section xray_instr_map,"aw",%progbits,unique,{number}\n.balign 8\n{sleds}')


def assemble(path, names, *flags, version=2):
    """The names get the ids 1, 2, and so on. A name that comes again begins another source file."""
    files = [{}]
    for number, name in enumerate(names):
        if name in files[-1]:
            files.append({})
        files[-1][name] = function_source(number, name, version)
    sources = [write(f"{path}{number}.s", "".join(file.values()))
               for number, file in enumerate(files)]
    run("gcc", "-nostdlib", "-Wl,-e0", *flags, "-o", path, *sources)
    return path


def sleds_of(*arguments):
    return yaml.safe_load(xhost("extract", "-s", *arguments).stdout)
