"""A package index and a conda channel on loopback, with small packages made on the spot."""

import hashlib
import io
import json
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class FileHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.requested.append(name)
        if self.server.cut and name.startswith(self.server.cut):
            self.send_response(200)
            self.send_header("Content-Length", str(Path(self.translate_path(self.path)).stat().st_size))
            self.end_headers()
            self.wfile.write(Path(self.translate_path(self.path)).read_bytes()[:20])
            self.server.was_cut.set()
            self.server.may_hang_up.wait(60)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """A file whose name starts with the server's `cut` breaks off, at once or when `may_hang_up` is set again."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(FileHandler, directory=folder)) as server:
        server.requested, server.cut, server.was_cut, server.may_hang_up = [], "", threading.Event(), threading.Event()
        server.may_hang_up.set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.may_hang_up.set()
            server.shutdown()


def write_wheel(folder, name, version, files, script=None):
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{script}\n" if script else "",
    }
    files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])
    path = Path(folder, f"{name}-{version}-py3-none-any.whl")
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for file, content in files.items():
            wheel.writestr(file, content)
    return path.name


def write_channel(folder, packages):
    """Each package is its name, version, dependencies and text files, in which /placeholder stands for the prefix."""
    (folder / "noarch").mkdir(parents=True)
    records = {}
    for name, version, depends, files in packages:
        index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": depends}
        entry = {"path_type": "hardlink", "file_mode": "text", "prefix_placeholder": "/placeholder"}
        paths = {"paths_version": 1, "paths": [entry | {"_path": file} for file in files]}
        path = folder / "noarch" / f"{name}-{version}-0.tar.bz2"
        with tarfile.open(path, "w:bz2") as archive:
            for file, text in (
                files | {"info/index.json": json.dumps(index), "info/paths.json": json.dumps(paths)}
            ).items():
                member = tarfile.TarInfo(file)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        content = path.read_bytes()
        records[path.name] = index | {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    (folder / "noarch" / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": records}))
