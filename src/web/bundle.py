"""usage: bundle.py MODULE.WASM NOTICES VERSION

Prints the web page as one file. A page that is opened from a disk may fetch nothing, so all is inside it.
"""
import base64
import json
import sys
from pathlib import Path
from string import Template
from typing import Dict, Iterable

WEB = Path(__file__).resolve().parent
SHARED_WITH_REPORTS = WEB.parent / "write/html"
SAMPLES = WEB.parents[1] / "samples"


def text_of(*paths: Path) -> str:
    return "\n".join(path.read_bytes().decode() for path in paths)


def sample(paths: Iterable[Path]) -> Dict[str, str]:
    return {path.name: text_of(path) for path in sorted(paths)}


def main(module: str, notices: str, version: str) -> None:
    data = {
        "wasm": base64.b64encode(Path(module).read_bytes()).decode(),
        "worker": text_of(WEB / "wasi.js", WEB / "worker.js"),
        "samples": {"report": sample([SAMPLES / "pytest.log"]),
                    "history": sample(SAMPLES.glob("change/nightly/*.log"))},
        "notices": text_of(Path(notices)),
    }
    page = Template(text_of(WEB / "page.html")).substitute(
        style=text_of(SHARED_WITH_REPORTS / "base.css", WEB / "page.css"),
        script=text_of(SHARED_WITH_REPORTS / "base.js", WEB / "page.js"),
        data=json.dumps(data).replace("<", "\\u003c"), version=version)
    sys.stdout.buffer.write(page.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
