"""Prints width_table.h from the Unicode data of the Python that runs it."""
import itertools
import textwrap
import unicodedata


def columns(code: int) -> int:
    category = unicodedata.category(chr(code))
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "Cn":
        return 2 if 0x20000 <= code <= 0x3FFFD else 1
    return 2 if unicodedata.east_asian_width(chr(code)) in ("W", "F") else 1


def main() -> None:
    ranges = []
    for width, group in itertools.groupby(range(0x300, 0x110000), columns):
        codes = list(group)
        if width != 1:
            ranges.append(f"{{0x{codes[0]:X},0x{codes[-1]:X},{width}}},")
    print(f"/* Printed by width_table.py, from Unicode {unicodedata.unidata_version}. */\n/* clang-format off */")
    print(textwrap.fill(" ".join(ranges), 120))


if __name__ == "__main__":
    main()
