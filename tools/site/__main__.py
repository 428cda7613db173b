import sys
from argparse import ArgumentParser
from pathlib import Path

from core import InputError
from tools.site.build import build
from tools.site.files import ROOT

parser = ArgumentParser("python -m tools.site", description="Builds the static site.")
parser.add_argument("--lessons", type=Path, help="a folder of lesson files to add to the gallery")
parser.add_argument("--to", type=Path, default=ROOT / "site", help="the folder to write (default: site)")
arguments = parser.parse_args()
try:
    build(arguments.to, arguments.lessons)
except InputError as error:
    sys.exit(str(error))
print(f"Wrote {arguments.to}. To try it: python -m http.server --bind 127.0.0.1 --directory {arguments.to}")
