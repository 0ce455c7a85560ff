from fuzbai_app.importing.csv.batch import import_alike
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.recording.reader import load_log


def test_tracks_like_the_first_are_imported_and_the_others_named(tmp_path):
    rows = "".join(f"{n / 100},{0.2 + n / 100},0.3\n" for n in range(30))
    texts = {"a": f"time,x,y\n{rows}", "b": f"Time,X,Y\n{rows},1,1\n", "c": f"time,y,x\n{rows}", "d": "nothing"}
    for name, text in texts.items():
        (tmp_path / f"{name}.csv").write_text(text)
    (tmp_path / "a.h5").write_text("taken")
    paths = [tmp_path / f"{name}.csv" for name in texts]
    logs, account = import_alike(paths, CsvOptions(("time", "x", "y")), tmp_path, lambda _: None)
    assert [(log.name, len(load_log(log).frames)) for log in logs] == [("a-2.h5", 30), ("b.h5", 30)]
    for said in ("Imported 2 of 4", "b.csv: Left out: 1 row", "c.csv has other columns", "d.csv has no rows"):
        assert said in account
