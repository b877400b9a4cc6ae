"""What the bank stores, as the arrays that its kernels read."""

from typing import Annotated

import numpy as np

from cdlang.learning.cds.bank.cycles import FORM
from cdlang.learning.cds.compiled import Array, record
from cdlang.learning.cds.tapes import MAX_ROWS

# The sorts of item, by what its vector holds for each row. It is 0 where the item is undefined.
POINTER = 0  # a position
LAPS = 1  # the laps of a cycle, plus one
WORD = 2  # a word
FILTER = 3  # 1
ANSWER = 4  # WRONG or RIGHT, and on probes the word
CONSTANT = 5  # a word or a kind, the same on every row
TAPE_START, TAPE_END = 6, 7  # the position of a boundary
RETIRED = 8  # a cheaper item has the same vector
SORTS = RETIRED + 1
WRONG, RIGHT = 1, 2

# How an item is made from its operands `left` and `right`.
SEED, START, STEP, CYCLE, CARRY, READ, REQUIRE, DEFINED, GIVE, RESTRICT = range(10)

NOTHING = 0
"""The item that stands for the missing operand of a production with one."""
MAX_PARTS = 13
"""An item's parts are the statements behind it, each a hashed name above a usage."""

ITEM = np.dtype(
    [
        ("digest", np.int64),
        ("usage", np.int64),
        ("defined", np.int64),
        ("right_on", np.int64),
        ("sort", np.int8),
        ("operation", np.int8),
        ("part_count", np.int16),
        ("form", np.int32),
        ("left", np.int32),
        ("right", np.int32),
        ("root", np.int32),  # the first cycle behind it, which its relatives share
        ("twin", np.int32),  # the next item that only probes tell from it
    ]
)
STATEMENT = np.dtype([("how", FORM), ("usage", np.int64), ("name", np.int64)])
"""A form, with what it adds to an item."""
PRODUCTION = record(
    "operation",
    "sort",
    "left",  # the sorts of its operands
    "right",
    "first_form",
    "last_form",
    "lead",  # how far it runs ahead of the bank's level
    "least_level",  # of its forms
    "least_cost",
    "level",  # up to here it has combined the first `count` items
    "count",
)
CONFIG = np.dtype(
    [
        ("support", np.int64),
        ("focus", np.int64),
        ("thrifty", np.int64),
        ("headroom", np.int64),
        ("slack", np.int64),
        ("second_variable", np.int64),
        # Two changes to levels, which order the search and decide nothing. Steps from a boundary
        # are few, so they come early; pointers that few rows have are many, so they come late.
        ("chain_rebate", np.int64),
        ("rarity", np.int64, (MAX_ROWS + 1,)),
        ("weights", np.int64, (MAX_ROWS,)),  # random, for hashing vectors
        ("still_to_pay", np.int64, (SORTS,)),  # the least that makes a CD of an item
        ("ceiling", np.int64),
        ("count", np.int64),  # of items
        ("work", np.int64),
    ]
)

Items = Annotated[Array, ITEM]
Statements = Annotated[Array, STATEMENT]
Productions = Annotated[Array, PRODUCTION]
Configs = Annotated[Array, CONFIG]
