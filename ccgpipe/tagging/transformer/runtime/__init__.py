"""The transformer on onnxruntime, with no torch. Its graphs are built when a model loads."""

import os

# Its official builds report their use to Microsoft, unless this is set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
