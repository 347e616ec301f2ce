"""The command line of reducebench-compare."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import cli, text
from ..errors import InputError
from ..model import Run
from ..reader import read_runs
from . import output
from .gate import Policy, judge
from .notes import notes
from .pairing import Pairing, pair_by_hardware, pair_devices
from .thresholds import Thresholds, parse_fraction, read_rules

_EPILOG = """examples:
  reducebench-compare old.json new.json
  reducebench-compare baseline/ new.json --threshold 10% --markdown summary.md
  reducebench-compare run.json --devices opencl:0,cuda:0 --clock device

exit status:
  0  PASS: no regression; or INCONCLUSIVE: nothing could be judged
  1  FAIL: a case got slower, wrong or less accurate, or is missing, or a check failed;
     or INCONCLUSIVE under --strict
  2  bad usage, unreadable input, or nothing in common"""


def _parser() -> cli.Parser:
    parser = cli.Parser(
        "reducebench-compare",
        "Compare reducebench or Google Benchmark results, and fail on a regression.",
        _EPILOG,
    )
    add = parser.add_argument
    add("old", metavar="OLD", type=Path, help="the baseline: a result file, or a folder of runs")
    add("new", metavar="NEW", type=Path, nargs="?", help="what to judge; optional with --devices")
    add("--threshold", default="5%", metavar="PERCENT", help="the slowdown that matters (5%%)")
    add("--thresholds", type=Path, metavar="FILE", help="per-case lines of PATTERN THRESHOLD")
    add("--alpha", default="1%", metavar="PERCENT", help="significance over all cases (1%%)")
    add(
        "--max-drift",
        metavar="PERCENT",
        help="the most that is put down to the machine (100%% on a CPU, else 25%%; 0 for none)",
    )
    add("--allow-missing", action="store_true", help="pass cases that are missing or now skipped")
    add("--strict", action="store_true", help="exit 1 if the comparison is INCONCLUSIVE")
    add("--devices", metavar="A,B", help="compare device B with device A: ids, or parts of names")
    add("--all", action="store_true", help="list unchanged and noisy cases too")
    add("--json", type=Path, metavar="OUT", help="write every verdict as JSON")
    add("--markdown", type=Path, metavar="OUT", help="write a job summary")
    return parser


def _policy(options: Namespace) -> Policy:
    rules = read_rules(options.thresholds) if options.thresholds else []
    alpha = parse_fraction(options.alpha, "--alpha")
    if not 0 < alpha < 1:
        raise InputError("--alpha must lie between 0% and 100%, like 1%")
    return Policy(
        thresholds=Thresholds(parse_fraction(options.threshold, "--threshold"), rules),
        alpha=alpha,
        clock=options.clock,
        max_drift=parse_fraction(options.max_drift, "--max-drift") if options.max_drift else None,
        allow_missing=options.allow_missing,
        between_devices=options.devices is not None,
        strict=options.strict,
    )


def _pair(old: list[Run], new: list[Run], devices: str | None) -> Pairing:
    if devices is None:
        return pair_by_hardware(old, new)
    names = [name.strip() for name in devices.split(",")]
    if len(names) != 2 or not all(names):
        raise InputError("--devices takes two devices, like --devices opencl:0,cuda:0")
    return pair_devices(old, new, *names)


def _nothing_in_common(pairing: Pairing) -> InputError:
    if any(pair.old and pair.new for pair in pairing.devices):
        return InputError(
            "nothing in common: no case or check has a result on both sides; "
            "repeat the baseline's cases with reducebench run --like OLD.json"
        )
    old = text.listing(pair.device for pair in pairing.devices if pair.old) or "no device"
    new = text.listing(pair.device for pair in pairing.devices if pair.new) or "no device"
    return InputError(
        f"nothing in common: the baseline ran on {old}, the new side on {new}; "
        "use a baseline from this hardware, or --devices A,B"
    )


def _compare(options: Namespace) -> int:
    if options.new is None and options.devices is None:
        raise InputError("give OLD and NEW, or one file and --devices A,B; see --help")
    policy = _policy(options)
    old = read_runs([options.old])
    new = read_runs([options.new]) if options.new else old
    runs = list(dict.fromkeys(old + new))
    cli.check_outputs(
        [options.json, options.markdown], [options.thresholds, *(run.path for run in runs)]
    )
    pairing = _pair(old, new, options.devices)
    outcomes = judge(pairing, policy)
    # Cases that all turned to skips are a regression; with other cases altogether, it is misuse.
    skips_fail = any(outcome.fails and outcome.verdict == "skipped" for outcome in outcomes)
    if not (skips_fail or any(outcome.compared for outcome in outcomes)):
        raise _nothing_in_common(pairing)
    remarks = list(notes(runs, pairing, outcomes, policy))
    comparison = output.Comparison(outcomes, remarks, policy, pairing.sides)
    if options.json:
        cli.write_file(options.json, output.as_json(comparison))
    if options.markdown:
        cli.write_file(options.markdown, output.markdown(comparison, options.all))
    cli.say(output.console(comparison, options.all))
    return 0 if comparison.passed else 1


def main(argv: Sequence[str] | None = None) -> int:
    return _parser().run(_compare, argv)
