"""Run Rasa's financial demo unchanged, with stand-in actions, and check four conversations.

python -m benchmarks.financial_demo DATA/rasa-financial-demo
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.peers import ASKWELL, talking_to

CONVERSATIONS = {
    "balance": [("what's my account balance?", "$900.00")],
    "transfer": [
        ("I want to transfer some money", "Who do you want"),
        ("Katy Parrow", "How much"),
        ("how much money is in my account?", "$900.00"),
        ("50", "transfer $50 to Katy Parrow"),
        ("yes", "Successfully transferred $50 to Katy Parrow"),
    ],
    "card": [
        ("I want to pay my credit card", "which credit card"),
        ("emblem", "How much"),
        ("$120", "which date"),
        ("tomorrow", "payment of $120 towards your emblem"),
        ("/affirm", "Payment of $120"),
    ],
    "switch": [
        ("I want to pay my credit card bill", "which credit card"),
        ("I want to transfer money", "Switch"),
        ("no", "which credit card"),
        ("actually I want to transfer money", "Switch"),
        ("yes", "Who do you want"),
        ("John", "How much"),
        ("20 dollars", "transfer $20 to John"),
        ("yes", "Go back"),
        ("yes", "which credit card"),
    ],
}


def main(project: Path) -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    os.environ |= {"ASKWELL_ACTION_SERVER": f"http://127.0.0.1:{port}/webhook", "SANIC_HOST": "127.0.0.1"}
    command = [sys.executable, "-m", "rasa_sdk", "--quiet", "--actions", "actions", "--port", str(port)]
    server = subprocess.Popen(command, cwd=Path(__file__).parent / "bank", start_new_session=True)
    failures = 0
    try:
        time.sleep(5)
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(project / "data", Path(folder) / "data")
            shutil.copy(project / "domain.yml", folder)
            with talking_to([ASKWELL, "ask", "--bot", folder, "--jsonl"]) as ask:
                for name, steps in CONVERSATIONS.items():
                    for text, wanted in steps:
                        reply = ask(user=name, text=text)["text"]
                        failures += wanted not in reply
                        print("ok  " if wanted in reply else "FAIL", f"{name}: {text!r} -> {reply!r}")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
    return failures


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
