"""Checks that no #include goes against the arrows in src/README.md."""
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
COMMON = {"testglean.h", "base"}
MAY_INCLUDE = {
    "os": set(),
    "base": {"os"},
    "model": COMMON,
    "input": COMMON | {"model", "os"},
    "log": COMMON | {"model/options.h", "model/explanation.h"},
    "shapes": COMMON | {"model/explanation.h", "log/line.h"},
    "assemble": COMMON | {"model", "shapes"},
    "runners": COMMON | {"model", "shapes", "assemble"},
    "cut": COMMON | {"model", "log/log.h", "shapes", "assemble", "runners/runner.h"},
    "analysis": COMMON | {"model"},
    "write": COMMON | {"model", "analysis"},
    "read": COMMON | {"model", "analysis", "write"},
    "parser": COMMON | {"os", "model", "analysis/settle.h", "input", "log", "cut", "read"},
    "exec": COMMON | {"os", "model", "analysis", "assemble/assembly.h", "assemble/names.h", "parser/parser.h"},
    "web": {"testglean.h"},
    "cli": {"testglean.h", "os", "exec"},
}


def main() -> int:
    faults = 0
    for path in sorted(SOURCE.glob("*/**/*.[ch]")):
        folder = path.relative_to(SOURCE).parts[0]
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
            if not {header, header.split("/")[0]} & (MAY_INCLUDE[folder] | {folder}):
                print(f"{path.relative_to(SOURCE.parent)}: {folder}/ must not include {header}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
