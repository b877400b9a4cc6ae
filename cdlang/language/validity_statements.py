"""Declares the statements about alphabets, validators and validity networks."""

from cdlang.language.declaration import Declaration, Form
from cdlang.language.options import (
    BOOLEAN,
    DURATION,
    ENCODING,
    FUNCTION,
    LENGTHS,
    PATH,
    POSITIVE,
    STRING,
    STRINGS,
    SYMBOLS,
    Option,
    choice,
    whole,
)
from cdlang.validity import settings
from cdlang.validity.repair.difference import RepairSettings

_TRAIN, _SAMPLE, _REPAIR = settings.TrainSettings(), settings.SampleSettings(), RepairSettings()

_CALL_TIMEOUT = Option(
    "timeout", DURATION, "a call that takes longer makes its string invalid", settings.CALL_TIMEOUT
)
_RAISES = Option(
    "raises",
    STRINGS,
    'the exceptions that mean "invalid"; any other is a finding',
)
_SEED = Option("seed", whole(0), "the same seed gives the same result", settings.DEFAULT_SEED)
_SCHEDULER = Option("scheduler", STRING, "the address of a Dask scheduler that runs the validator")
_FAILURES = Option("failures", PATH, "a folder for the strings on which the checker fails")
_EXAMPLES = Option("examples", PATH, "valid strings: lines, `.jsonl`, or a folder of files")

_TRAINING = (
    Option("budget", whole(1), "the most calls of the validator", _TRAIN.budget),
    _EXAMPLES,
    ENCODING,
    Option("timeout", DURATION, "ends training then, keeping the network"),
    Option("checkpoint", PATH, "a file kept up to date, from which a killed run goes on"),
    _FAILURES,
    Option("device", STRING, "the torch device for gradient steps; only the CPU is tested", "cpu"),
    _SCHEDULER,
)
_NEW_NETWORK = (
    Option("length", LENGTHS, "the lengths that count as valid; without it, any length"),
    Option(
        "strategy",
        choice("frontier", "active", "balanced", "vanilla"),
        "how strings are chosen: ours, or one of the paper's three",
        "frontier",
    ),
    Option(
        "width", whole(4, settings.MAX_WIDTH), "units in the LSTM; else 64, or 128 with examples"
    ),
    _SEED,
)

_NET = """\
alphabet digits = "0123456789-"
validator code = regex '[0-9]{2}-[0-9]{2}'
train net on code over digits with length = 5, budget = 3000"""

VALIDITY_STATEMENTS = (
    Declaration(
        "alphabet",
        "names the symbols that strings are made of",
        (
            Form("define_alphabet", 'alphabet NAME = "characters" | ["symbol", ...]'),
            Form(
                "read_alphabet",
                'alphabet NAME from "file"',
                (Option("extra", SYMBOLS, "symbols to add to the file's characters"), ENCODING),
            ),
        ),
        'alphabet atoms = ["C", "Cl", "O", "(", ")", "="]\nshow atoms',
    ),
    Declaration(
        "validator",
        "names a checker that says whether a string is valid",
        (
            Form("python_expression", "validator NAME = python_expression"),
            Form("regex", "validator NAME = regex 'pattern'", (_CALL_TIMEOUT,)),
            Form("grammar", 'validator NAME = grammar "file.lark"', (_CALL_TIMEOUT,)),
            Form("python", 'validator NAME = python "module:function"', (_CALL_TIMEOUT, _RAISES)),
            Form("parses", 'validator NAME = parses "module:function"', (_CALL_TIMEOUT, _RAISES)),
            Form(
                "command",
                'validator NAME = command ["program", "{}"]',
                (_CALL_TIMEOUT, Option("suffix", STRING, "how the name of the `{}` file ends")),
            ),
            Form("model", 'validator NAME = model MODEL -> "answer"'),
        ),
        "validator colour = regex '#[0-9a-f]{6}'\ncheck colour \"#00ff7f\"",
    ),
    Declaration(
        "train",
        "trains a validity network, or goes on training one",
        (
            Form("train", "train NAME on VALIDATOR [over ALPHABET]", _NEW_NETWORK + _TRAINING),
            Form("train_more", "train NETWORK", _TRAINING),
        ),
        _NET,
        ("calls", "valid", "timeouts", "crashes", "exceptions", "findings", "seconds", "history"),
        keeps_best=True,
    ),
    Declaration(
        "check",
        "asks a validator; its output or exception is the reason",
        (Form("check", 'check VALIDATOR "text"'),),
        'validator expr = python_expression\ncheck expr "1+(2"',
        ("valid", "reason"),
    ),
    Declaration(
        "prefix",
        "colours a text by whether it can still become valid, and ranks the next symbols",
        (Form("prefix", 'prefix NETWORK "text"'),),
        f'{_NET}\nprefix net "12"',
        ("viable", "chance", "dead_at", "complete", "next", "expected"),
    ),
    Declaration(
        "repair",
        "finds the fewest edits after which the validator accepts a text",
        (
            Form(
                "repair",
                'repair NETWORK "text"',
                (
                    Option(
                        "edits",
                        whole(1, 100),
                        "the most symbols to insert, delete or replace",
                        _REPAIR.edits,
                    ),
                    Option("timeout", DURATION, "gives up then", _REPAIR.timeout),
                ),
            ),
        ),
        f'{_NET}\nrepair net "12-345"',
        ("repaired", "edits"),
    ),
    Declaration(
        "sample",
        "draws distinct strings that the validator confirms",
        (
            Form(
                "sample",
                "sample NETWORK",
                (
                    Option("count", whole(1), "how many strings", _SAMPLE.count),
                    Option("prefix", STRING, "how every string starts", ""),
                    Option("length", LENGTHS, "their lengths; else all that the network knows"),
                    Option("temperature", POSITIVE, "lower is safer, higher is more varied", 1.0),
                    Option("verify", BOOLEAN, "false gives raw draws", True),
                    Option("key", FUNCTION, "strings for which it gives one value count as one"),
                    _SEED,
                    Option("timeout", DURATION, "ends the drawing then"),
                    _FAILURES,
                    _SCHEDULER,
                    Option("into", PATH, "streams the strings to lines, `.jsonl` or a folder"),
                ),
            ),
        ),
        f'{_NET}\nsample net with count = 5, prefix = "42"',
        ("strings", "drawn", "entropy", "exceptions", "findings", "seconds"),
        keeps_best=True,
    ),
    Declaration(
        "evaluate",
        "scores a network on strings that it never saw",
        (Form("evaluate", "evaluate NETWORK", (_EXAMPLES, ENCODING, _SEED)),),
        f"{_NET}\nevaluate net",
        ("auc", "coverage", "rejection", "validity", "entropy"),
    ),
    Declaration(
        "live",
        "opens a prompt that colours as you type; Enter asks the validator",
        (Form("live", "live NETWORK"),),
        f"{_NET}\nlive net",
    ),
)
