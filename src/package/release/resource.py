"""Writes the Windows resource file that holds a manifest. zig could, but first spends minutes compiling the tool."""
import struct
import sys
from pathlib import Path

MANIFEST_TYPE = 24
NAME_FOR_AN_EXECUTABLE = 1
NUMBER_FOLLOWS = 0xFFFF


def resource(kind: int, name: int, content: bytes) -> bytes:
    header = struct.pack("<IIHHHH16x", len(content), 32, NUMBER_FOLLOWS, kind, NUMBER_FOLLOWS, name)
    return header + content + bytes(-len(content) % 4)


if __name__ == "__main__":
    # An empty resource at the start marks the format.
    manifest = Path(sys.argv[1]).read_bytes()
    sys.stdout.buffer.write(resource(0, 0, b"") + resource(MANIFEST_TYPE, NAME_FOR_AN_EXECUTABLE, manifest))
