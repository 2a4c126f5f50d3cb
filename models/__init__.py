"""The analyser: the cascade, its networks, OCR, training and evaluation."""

import os

# Both libraries report usage by default, and read these once, on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
