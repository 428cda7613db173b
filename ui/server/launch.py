"""The `fitscape` command: `streamlit run` for the installed app, with the same flags."""

import os
import sys
from pathlib import Path

from streamlit.web import cli

# `core` and `ui` cannot be imported here: Streamlit has yet to put the app's folder on the path.
_APP = Path(__file__).resolve().parents[2] / "app.py"


def main() -> None:
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")  # A flag outranks this.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # More only get in the way on small matrices.
    cli.main(["run", str(_APP), *sys.argv[1:]], prog_name="fitscape")
