"""Files shipped in the wheel: the demo bot, message catalogues and calibration."""

from pathlib import Path

FOLDER = Path(__file__).parent
