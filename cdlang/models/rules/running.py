"""Running a rule as a case of a model."""

from cdlang.models.rules.evaluation import Evaluator
from cdlang.models.rules.expressions import Rule
from cdlang.models.rules.values import Undefined
from cdlang.models.trace import RuleRun
from cdlang.models.words import Cells
lazy from cdlang.models.rules.recording import Recorder


def run_rule(rule: Rule, cells: Cells, steps: int, record: bool) -> tuple[RuleRun, int]:
    """The run, and how many of the steps are left."""
    if len(cells) != len(rule.parameters):
        reason = f"it reads {len(rule.parameters)} cells, and a subproblem is one"
        return RuleRun(rule, None, None, None, reason), steps
    evaluator, recording = Evaluator(steps), None
    if record:
        evaluator = Recorder(rule, steps)
        recording = evaluator.recording
    try:
        answer = evaluator.answer(rule, cells)
        run = RuleRun(rule, answer, answer, None, "", recording)
    except Undefined as undefined:
        run = RuleRun(rule, None, None, undefined.origin, str(undefined), recording)
    return run, evaluator.steps_left
