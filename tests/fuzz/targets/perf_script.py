"""The text of perf script."""
from fuzzing import PROFILES, files
from perfdata import PIE_BASE, Binary, branch_stacks
from stack_files import script_branches, script_mappings

COMMANDS = [*PROFILES, "account --event faults --from 1us input", "heatmap -f csv -m demo input",
            "autofdo -m demo input", "source -m demo input"]

MIXED = b"""# event : name = cycles:u, , id = { 5 }
tool 10/10 [001] 1.0: PERF_RECORD_MMAP2 10/10: [0x7000(0x1000) @ 0 <0a1b>]: r-xp /lib/libz.so
tool 10/10 [001] 1.0: PERF_RECORD_FORK(10:11):(10:10)
tool 10/10 [001] 1.0: PERF_RECORD_LOST lost 2
tool 10/11 [001] 1.5: 7 cycles:u:
\tffffffff81000010 fault+0x4 ([kernel.kallsyms])
\t 119c step+0x1c
  app.c:4 (inlined)
\t 119c run+0x1c (demo)
\t 7010 [unknown] (/lib/libz.so)

tool 10/11 [001] 2.5: 9 faults:      7f0000001000 [unknown] ([unknown])
"""


def seeds():
    demo = Binary("demo")
    made = []
    for layout in "{:17x}{}\n", "2\n\t{:16x}\n{}\n":
        text = script_mappings(demo, PIE_BASE)
        for branches in branch_stacks(demo, seed=1, count=4, depth=3):
            running = [(PIE_BASE + source, PIE_BASE + target) for source, target in branches]
            text += layout.format(running[0][1], script_branches(running))
        made.append(text.encode())
    return [*files("perf-script/*.txt"), MIXED, *made]
