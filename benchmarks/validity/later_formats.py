"""Two real formats that were added once the design was fixed. Their strings are model-written."""

import configparser

from benchmarks.validity.formats import parsed_by


def read_requirement(text):
    from packaging.requirements import Requirement

    Requirement(text)


def read_settings(text):
    configparser.ConfigParser(interpolation=None).read_string(text)


REQUIREMENTS = """\
requests
numpy>=1.24
django==4.2.1
flask[async]
pytest>=7,<9
black~=23.1
typing-extensions>=4.0; python_version < "3.11"
uvicorn[standard,watch]>=0.20
pywin32; sys_platform == "win32"
scipy!=1.9.0
zope.interface
sqlalchemy==2.*
torch>=2.0.0rc1
colorama ; os_name == 'nt' and python_version >= '3.8'
mypkg @ https://example.org/mypkg-1.0.zip
ruamel_yaml (>=0.17)
tomli; (python_version < "3.11" or extra == "old")
pandas >= 1.5, != 2.0.0, < 3
attrs>21.post1
cffi; "linux" in sys_platform

click
rich>=13.9
lxml==5.1.0
httpx[http2]>=0.24,<1
importlib-metadata; python_version < '3.10'
six~=1.16.0
boto3!=1.20.1,>=1.17
jaraco.text>=3
pillow==10.*
celery[redis,auth] == 5.3
appnope; sys_platform == "darwin" or os_name == "posix"
tool @ https://example.org/dl/tool.whl
my_lib (<2)
keras>=3.0.0rc2
anyio>=3; extra == "trio" and (python_version > "3.7")
wheel <= 0.42
idna>2.5,<4
uvloop; sys_platform != 'win32'
Jinja2>=3.1.2
grpcio-tools>=1.60; platform_machine == "x86_64"\
"""

SETTINGS = [
    "[main]\nname = demo",
    "[server]\nhost = localhost\nport = 8080",
    "[paths]\nroot: /srv/app",
    "# settings\n[a]\nx = 1",
    "[db]\nurl = postgres://u@h/db\n\n[cache]\nsize = 64",
    "[empty]",
    "[log]\nlevel=INFO\n; rotate daily\nkeep=7",
    "[tool:pytest]\naddopts = -q -x",
    "[options]\nrequires =\n    numpy\n    scipy",
    "[DEFAULT]\ntimeout = 30\n[site one]\nuser = ann",
    "[mail]\nfrom address = a@example.org\n",
    "[flags]\nverbose = yes\ndry_run = no\nnote =",
]
OTHER_SETTINGS = [
    "[app]\ntitle = My App",
    "[x]\na = 1\nb = 2\nc = 3",
    "; top\n[one]\n[two]\nkey: value",
    "[metadata]\nversion = 1.2.0\nlicense = MIT\n\n[flake8]\nmax-line-length = 100",
    "[build]\nsteps =\n  lint\n  test\n  ship",
    "[remote origin]\nfetch = +refs/heads/*\n",
    "[ui]\n# colours\ntheme=dark",
    "[a.b]\nratio = 0.5",
    "[net]\nproxy =\nretries = 3",
    "[one]\nk = v\n\n\n[two]\nk = w\n",
    "[user]\nname = Ann Lee\nemail = ann@example.org",
    "[s]\npattern = ^[a-z]+$",
]

LANGUAGES = {
    "requirements": (
        parsed_by(read_requirement),
        *(part.split("\n") for part in REQUIREMENTS.split("\n\n")),
    ),
    "ini": (parsed_by(read_settings, configparser.Error), SETTINGS, OTHER_SETTINGS),
}
