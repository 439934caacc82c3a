"""How long does a new visitor of the web site wait for the stepper's first step?

python dev/benchmarks/first_step.py FOLDER, where FOLDER is a built site
"""

import sys
import time
from pathlib import Path
from statistics import median

sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("tests", "tests/site")]

from playwright.sync_api import expect
from visiting import open_site


def first_visit(site: Path) -> tuple[float, int]:
    """The seconds from the click on the front page, and the bytes fetched, as gzip sends them."""
    with open_site(site) as visit:
        visit.page.goto(visit.address)
        start = time.perf_counter()
        visit.page.get_by_role("link", name="Start in English").click()
        stepper = visit.run_cell("Make apples cost").locator(".react-lite-stepper")
        stepper.get_by_role("button", name="Next", exact=True).click()
        expect(stepper.get_by_role("region", name="Events")).to_contain_text("Thought")
        return time.perf_counter() - start, visit.compressed_bytes()


if __name__ == "__main__":
    seconds, sizes = zip(*(first_visit(Path(sys.argv[1]).resolve()) for _ in range(3)), strict=True)
    print(f"{median(seconds):.1f} s, {max(sizes) / 1e6:.1f} MB")
