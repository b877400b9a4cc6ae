"""The words for a group of `review`, in its report and in the grid."""

from rich.text import Text

from cdlang.models.model import Model
from cdlang.models.resemblance import is_blank
from cdlang.support.text import counted, printable, shortened
from cdlang.tables.review import Doubt, Group, Review

REASONS = {
    Doubt.CHANGED: "changed by the last correction",
    Doubt.NO_ANSWER: "no answer",
    Doubt.ODD_ANSWER: "unusual answer",
    Doubt.DISPUTED: "rival rules differ",
    Doubt.UNSEEN: "like no example",
    Doubt.UNEXPLAINED: "no rule explains it",
}
LONGEST_SHAPE = 24


def group_heading(group: Group, model: Model) -> Text:
    shape = "empty" if is_blank(group.shape) else printable(shortened(group.shape, LONGEST_SHAPE))
    reasons = ", ".join(REASONS[doubt] for doubt in group.doubts)
    colour = "red" if group.doubts & (Doubt.NO_ANSWER | Doubt.CHANGED) else "yellow"
    has_choice = isinstance(group.origin, int) and len(model.cases) > 1
    return Text.assemble(
        (counted(len(group.rows), "row"), "bold"),
        (f"  {shape}", "cyan"),
        (f"  {reasons}", colour) if reasons else ("  like an example" * group.seen, "green"),
        (f"  case {int(group.origin or 0) + 1}" if has_choice else "", "dim"),
    )


def review_summary(review: Review) -> str:
    missing, unseen = review.rows_with(Doubt.NO_ANSWER), review.rows_with(Doubt.UNSEEN)
    doubtful = review.rows_with(~Doubt(0))
    parts = [f"{doubtful:,} in doubt" if doubtful else "none in doubt"]
    parts += [f"{missing:,} with no answer"] * bool(missing)
    parts += [f"{unseen:,} like no example"] * bool(unseen)
    return f"{counted(len(review.answers), 'row')}: {', '.join(parts)}"
