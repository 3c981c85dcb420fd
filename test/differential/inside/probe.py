"""Prints, as JSON, the interpreter's version, its pytest's, and the optional modules that it can import."""
import importlib
import json
import sys

# Where a feature has moved between releases, the newest module comes first.
MODULES = {
    "pytest": ["pytest"],
    "xmlrunner": ["xmlrunner"],
    "xdist": ["xdist.plugin"],
    "reruns": ["pytest_rerunfailures"],
    "timeout": ["pytest_timeout"],
    "subtests": ["_pytest.subtests", "pytest_subtests.plugin", "pytest_subtests"],
}

modules = {}
for feature, names in MODULES.items():
    for name in names:
        try:
            importlib.import_module(name)
        except ImportError:
            continue
        modules.setdefault(feature, name)
pytest = sys.modules["pytest"].__version__.split(".")[:2] if "pytest" in modules else []
print(json.dumps({"version": sys.version_info[:3], "pytest": [int(part) for part in pytest], "modules": modules}))
