"""Which of Review's pages shows, and where Back leads from it."""

from collections.abc import Callable
from enum import IntEnum

from fuzbai_app.controllers.review.guide import Guide
from fuzbai_app.controllers.settings import Settings


class ReviewPage(IntEnum):
    LIBRARY = 0
    GAME = 1
    COMPARISON = 2
    PROGRESS = 3


class ReviewNavigation:
    def __init__(self, settings: Settings, changed: Callable[[], None]) -> None:
        self._settings, self._changed = settings, changed
        self.page = ReviewPage.LIBRARY
        self.details = False  # whether the game's page shows the tabs and plots, in place of the guide
        self._behind_game = ReviewPage.LIBRARY

    @property
    def previous(self) -> ReviewPage:
        return self._behind_game if self.page is ReviewPage.GAME else ReviewPage.LIBRARY

    def go(self, page: ReviewPage) -> None:
        self.page = page
        self._changed()

    def open_game(self, came_from: ReviewPage, at_a_moment: bool) -> None:
        """Whoever asks for a certain moment gets the timeline, and not the guide's opening."""
        self._behind_game, self.details = came_from, at_a_moment or self._settings.review_details
        self.go(ReviewPage.GAME)

    def leave_page(self) -> None:
        self.go(self.previous)

    def go_back(self, guide: Guide | None) -> bool:
        """Closes details that are not kept open, or goes a step back in the guide, or leaves the page.

        Returns False at the library.
        """
        if self.page is ReviewPage.LIBRARY:
            return False
        in_game = self.page is ReviewPage.GAME
        if in_game and self.details and not self._settings.review_details:
            self.show_details(False)
        elif not (in_game and not self.details and guide and guide.go_back()):
            self.leave_page()
        return True

    def show_details(self, shown: bool) -> None:
        self.details = shown
        self._changed()
