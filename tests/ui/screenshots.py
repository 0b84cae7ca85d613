"""Makes the manual's pictures by following the tutorial: python dev.py python -m tests.ui.screenshots"""

import sys
from pathlib import Path

import pytest

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FIRST = ("Cleanliness", "Natural beauty", "Prices")


def test_follow_the_tutorial(user):
    from PySide6.QtGui import QImage

    def picture(name):
        user.wait()
        user.window.grab()  # the first painting settles the layout
        user.qtbot.wait(250)
        assert (
            user.window.grab()
            .toImage()
            .convertToFormat(QImage.Format.Format_RGB888)
            .save(str(IMAGES / f"{name}.png"), "PNG", 0)
        )

    user.window.resize(1280, 720)
    user.press("Personality survey")
    picture("verdict")
    user.window.documents.open_example("visitors")
    user.wait()
    user.tab("Data")
    picture("data")
    for name in FIRST:
        user.tick(name)
    user.press("Run")
    for title, name in (("Dendrogram", "dendrogram"), ("Factorial plane", "plane")):
        user.tab(title)
        picture(name)
    user.page("Who is in each class")
    picture("meaning")
    user.tab("Stability", user.tab("Validation").tabs)
    user.press("Find out")
    picture("stability")
    user.command("new_plan")
    user.press("Use the other 3")
    user.page("Compare analyses")
    user.press("Check the stability")
    picture("compare")


if __name__ == "__main__":
    sys.exit(pytest.main([__file__]))
