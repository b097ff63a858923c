"""python -m sample FOLDER"""

import argparse
import sys
from pathlib import Path

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError

from . import review


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sample", description="Write a review of simulated drives.")
    parser.add_argument("folder", type=Path, help="where to write it; an earlier sample there is replaced")
    out = parser.parse_args().folder
    print("Reviewing simulated drives. Nothing is measured, and no drive is touched.", flush=True)
    try:
        for folder in review.write(out):
            print(f"  wrote {folder}", flush=True)
    except (UserError, OSError) as error:
        sys.exit(str(error))
    print(f"The review: {out / 'report.html'}")
    print(f"One run in full: {review.run_folder(out, review.HIGHLIGHTED, 'cssd_extended') / 'report.html'}")


if __name__ == "__main__":
    main()
