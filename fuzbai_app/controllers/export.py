"""Logs out of the app, for the command line and the menu alike. Qt loads only for pictures."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import IO

from fuzbai_app.analysis.advice import results
from fuzbai_app.analysis.chances.judge import judgement_of
from fuzbai_app.analysis.chances.results import Judgement
from fuzbai_app.analysis.match import Analysis, Range
from fuzbai_app.analysis.summary import as_json
from fuzbai_app.competition import listings
from fuzbai_app.competition.model import CompetitionGame
from fuzbai_app.competition.store import Store
from fuzbai_app.present.review.highlights import Highlight, highlights
from fuzbai_app.recording.csv_export import export_csv
from fuzbai_app.recording.games import games_of
from fuzbai_app.recording.library import describe
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.locations import shareable
from fuzbai_app.runtime.stopping import interruptible, uninterrupted

REPORT_KINDS = {".html": "Web page", ".pdf": "PDF", ".png": "Picture", ".json": "JSON"}
REPORT_SUFFIXES = tuple(REPORT_KINDS)
EXPORT_SUFFIXES = (".csv", ".mp4")
SLOWEST, FASTEST = 0.1, 8.0
REEL_MOMENTS = 20
_MOST_IN_A_PICTURE = 12  # games; more never fit


def each_analysis(paths: Sequence[Path], progress: Progress) -> Iterator[Analysis]:
    """One log at a time, so that memory doesn't grow with their number."""
    for done, path in enumerate(paths, 1):
        with interruptible():
            games = games_of(load_log(path))
        for game in games:
            with interruptible():
                analysis = Analysis(game)
            yield analysis
        progress(done / len(paths))


def _count_games(paths: Sequence[Path]) -> int:
    return sum(len(describe(path).games) or 1 for path in paths)


def _judged(analysis: Analysis) -> Judgement | None:
    with interruptible():  # the engine may have to compile first
        return judgement_of(analysis)


def write_json(analyses: Iterable[Analysis], file: IO[str], to_share: bool = False) -> None:
    file.write("[")
    for index, analysis in enumerate(analyses):
        if index:
            file.write(", ")
        report = as_json(analysis)
        # A program that reads our output needs each log's path as it gave it.
        file.write(json.dumps(report, indent=2, default=shareable) if to_share else json.dumps(report, default=str))
    file.write("]\n")


def report_logs(paths: Sequence[Path], path: Path, progress: Progress) -> None:
    if path.suffix.lower() == ".json":
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            write_json(each_analysis(paths, progress), file, to_share=True)
        return
    games = _count_games(paths)
    if path.suffix.lower() == ".png" and games > _MOST_IN_A_PICTURE:
        raise FuzbaiError(f"{games} games are too many for one picture. Save the report as HTML or PDF.")
    with uninterrupted():
        from fuzbai_app.present.reports.match_report import match_report
        from fuzbai_app.present.reports.team_report import PASSES, team_report

        passes = count()

        def each_game() -> Iterator[tuple[Analysis, Judgement | None]]:
            before = next(passes)
            for analysis in each_analysis(paths, lambda done: progress(0.9 * (before + done) / PASSES)):
                yield analysis, _judged(analysis)

        document = team_report(each_game) if games > 1 else match_report(*next(each_game()))
        document.save(path, lambda done: progress(0.9 + 0.1 * done))


def save_player_page(page: results.Progress, path: Path, progress: Progress) -> None:
    from fuzbai_app.present.reports.progress_report import write_progress

    write_progress(page, path)


def export_competition(folder: Path, path: Path, progress: Progress) -> None:
    """The standings as CSV, or else the report."""
    with Store(folder) as store:
        competition = store.read()
    if path.suffix.lower() == ".csv":
        listings.save_standings(competition, path)
        return
    from fuzbai_app.present.reports.competition_report import competition_report

    def each_game() -> Iterator[tuple[int, CompetitionGame, Analysis | str]]:
        logged = [(n, game) for n, game in listings.numbered_games(competition).items() if game.log and game.counted]
        for done, (number, game) in enumerate(logged):
            progress(done / len(logged))
            try:
                yield number, game, Analysis(load_log(store.logs / game.log))
            except FuzbaiError as error:
                yield number, game, str(error)

    competition_report(store.folder.name, competition, each_game()).save(path)


def reel_of_logs(paths: Sequence[Path], path: Path, most: int, progress: Progress, upright: bool = False) -> None:
    with uninterrupted():
        from fuzbai_app.present.clips.reel import write_reel

        write_reel(_highlights_of(paths, most), _count_games(paths), path, upright, progress)


def _highlights_of(paths: Sequence[Path], most: int) -> Iterator[tuple[MatchLog, list[Highlight]]]:
    """Each game gets an equal share of `most` moments."""
    left, games = most, _count_games(paths)
    for done, analysis in enumerate(each_analysis(paths, lambda _: None)):
        share = math.ceil(left / (games - done))
        chosen = highlights(analysis, _judged(analysis), share) if share else []
        left -= len(chosen)
        yield analysis.log, chosen
    if left == most:
        raise FuzbaiError("There is nothing for a reel: no goal and no turning point was found.")


def export_log(source: Path, path: Path, span: Range, speed: float, progress: Progress) -> None:
    log = load_log(source)
    start, end = max(span[0], log.start), min(span[1], log.end)
    if not start < end:
        raise FuzbaiError(f"There is nothing to export: the log runs from {log.start:g} to {log.end:g} s.")
    if not SLOWEST <= speed <= FASTEST:
        raise FuzbaiError(f"A video's speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}.")
    if path.suffix.lower() == ".csv":
        export_csv(log, path, start, end, progress)
    elif path.suffix.lower() == ".mp4":
        with uninterrupted():
            from fuzbai_app.present.clips.clip import write_clip

            write_clip(log, path, start, end, speed, progress)
    else:
        raise FuzbaiError(f"Cannot tell the format of {path}: its name must end in .csv or .mp4.")
