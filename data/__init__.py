"""Files shipped in the wheel: the demo bot, language packs and calibration."""

from pathlib import Path

FOLDER = Path(__file__).parent
