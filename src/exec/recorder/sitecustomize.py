"""Every Python that the command starts imports this, since its folder is on PYTHONPATH. Python 2 must be able to."""
import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
if sys.version_info >= (3, 8):
    try:
        import _testglean_recorder
        _testglean_recorder.install()
    except Exception:  # testglean reads the text of a run that is not recorded
        pass
sys.path[:] = [path for path in sys.path if os.path.abspath(path) != folder]

# This file hides any other of its name, which must still run. If there is none, site expects just this ImportError.
this_module = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
