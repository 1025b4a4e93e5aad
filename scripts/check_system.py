"""Stops `make` on a system for which torch and ONNX Runtime have no builds, where pip would fail obscurely."""

import platform
import sys


def problem(python, system, processor, macos):
    if python < (3, 11):
        return "Askwell needs Python 3.11 or later. Name one with: make demo PYTHON=python3.11"
    if system == "Darwin" and processor != "arm64":
        return "Askwell cannot be installed on an Intel Mac, or with an Intel build of Python. Use its Dockerfile."
    if system == "Darwin" and int(macos.partition(".")[0]) < 14:
        return "Askwell needs macOS 14 or later. On this one, use its Dockerfile."
    return None


if __name__ == "__main__":
    sys.exit(problem(sys.version_info[:2], platform.system(), platform.machine(), platform.mac_ver()[0]))
