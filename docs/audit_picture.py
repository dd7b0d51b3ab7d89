"""Draw docs/audit.png from the example corpus. It needs chromium, playwright and pillow.

python docs/audit_picture.py
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from rcm_rules import formats, load
from rcm_rules.audit import audit, render
from rcm_rules.mining import mine

ROOT = Path(__file__).parents[1]
CORPUS = "examples/news.jsonl"
HELD_OUT = "examples/news-held-out.jsonl"
SIZE = {"width": 1200, "height": 1400}


def report() -> str:
    records = list(formats.read(ROOT / CORPUS))
    with tempfile.TemporaryDirectory() as folder:
        mine(records, path := Path(folder, "news.rcm"))
        held_out = formats.read(ROOT / HELD_OUT)
        result = audit(held_out, load(rules=path), name=HELD_OUT, thorough=True)
        return render(result, "html")


if __name__ == "__main__":
    sys.path.append(str(ROOT / "tests"))
    from browsers import chromium

    with chromium() as browser:
        page = browser.new_page(viewport=SIZE)
        page.set_content(report())
        page.locator("#rules details[id] > summary").first.click()
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        page.mouse.move(0, 0)
        third = page.locator("#rules details[id]").nth(2).bounding_box()
        clip = {"x": 0, "y": 0, "width": SIZE["width"], "height": third["y"]}
        picture = Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        ROOT / "docs/audit.png", optimize=True
    )
