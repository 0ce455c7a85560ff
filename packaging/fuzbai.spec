# A folder that runs without Python: pyinstaller packaging/fuzbai.spec, where FuzbAI is installed.
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
# Screens and the package's own names load by name, so the analysis can't find them.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "fuzbai_app").rglob("*.py")
    if path.stem not in ("__main__", "episodes", "gym_env", "self_play", "batch_env")
]
analysis = Analysis(
    [str(ROOT / "fuzbai_app" / "__main__.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("sdl2dll", search_patterns=["*SDL2-*", "SDL2.dll", "SDL2"]),
    datas=[
        (str(ROOT / "resources"), "fuzbai_app/resources"),
        (str(ROOT / "LICENSE"), "."),
        *copy_metadata("fuzbai", recursive=True),  # versions for `doctor`, and each package's licence
    ],
    hiddenimports=[*modules, "sdl2dll", *collect_submodules("uvicorn"), *collect_submodules("OpenGL.platform")],
    # The batch engine names its cache after its sources, so they must be there.
    module_collection_mode={"fuzbai_app": "py"},
    excludes=["dask", "distributed", "gymnasium", "pettingzoo", "tkinter", "pytest", "mypy", "hypothesis"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="fuzbai")
folder = COLLECT(program, analysis.binaries, analysis.datas, name="fuzbai")
if sys.platform == "linux":
    # These carry 160 MB of symbols. Stripping every library can break those that wheels have patched.
    for name in ("pybullet*.so", "libllvmlite.so", "libpython3*"):
        for library in Path(folder.name).rglob(name):
            subprocess.run(["strip", library], check=True)
