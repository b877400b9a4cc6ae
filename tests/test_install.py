"""The package works as strangers get it: built, installed elsewhere, and read-only."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_built_from_the_sdist_runs_outside_the_checkout(tmp_path):
    def run(*command):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )

    # The libraries are borrowed, so nothing is downloaded. The checkout does not come with them:
    # it is named in a .pth file, and those of a borrowed folder are not read.
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    installed = [packages / "cdlang", *(packages / "cdlang").rglob("*")]
    for path in installed:
        path.chmod(path.stat().st_mode & ~0o222)

    script = (
        'cd last { a = E - 1; answer a }; validator v = regex "b+"; ask last "a b"; check v "b"'
    )
    assert '"valid": true' in run(python.with_name("cdlang"), "run", "--json", "-c", script)
    found = run(
        python,
        "-c",
        "from pygments.lexers import get_lexer_for_filename as find; import cdlang;"
        "print(find('x.cd').name, cdlang.__file__)",
    )
    assert found.split() == ["cdlang", str(packages / "cdlang" / "__init__.py")]
    assert {packages / "cdlang", *(packages / "cdlang").rglob("*")} == set(installed)
    shipped = {path.relative_to(packages) for path in installed}
    needed = [path for path in (ROOT / "cdlang").rglob("*.*") if "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT) for path in needed} <= shipped
