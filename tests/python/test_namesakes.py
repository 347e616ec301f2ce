"""Google Benchmark lets a program register one name several times."""

import pytest

from synthetic import plain


def rows(family, nanoseconds, version, name="map"):
    """One benchmark's five repetitions and its aggregates, as that version writes them."""
    numbered = {"family_index": family, "per_family_instance_index": 0} if version == "1.9" else {}
    repetitions = [
        {"name": name, "real_time": nanoseconds * (1 + index / 500), **numbered}
        | ({} if version == "1.3" else {"run_type": "iteration", "repetition_index": index})
        for index in range(5)
    ]
    aggregates = [
        {"name": f"{name}_{kind}", "real_time": nanoseconds * share, **numbered}
        | ({} if version == "1.3" else {"run_name": name, "aggregate_name": kind})
        for kind, share in (("mean", 1), ("median", 1), ("stddev", 0.003))
    ]
    return repetitions + aggregates


@pytest.mark.parametrize(
    ("version", "kept"),
    [
        *((version, slice(None)) for version in ("1.3", "1.5", "1.9")),
        *((version, slice(5, None)) for version in ("1.3", "1.5", "1.9")),
        *((version, slice(count)) for version in ("1.5", "1.9") for count in (1, 5)),
    ],
)
def test_two_benchmarks_of_one_name_are_judged_apart(compare, version, kept):
    def run(second):
        return plain(*rows(0, 217_000, version)[kept], *rows(1, second, version)[kept])

    outcome = compare(run(52), run(156))
    assert (outcome.status, outcome.failures) == (1, {"map #2": "slower"})
    assert outcome.cases["map #2"]["ratio"] == pytest.approx(3)
    assert outcome.cases["map"]["verdict"] == "unchanged"


def test_namesakes_pair_in_the_order_of_registration(compare):
    old = plain(*rows(0, 900, "1.9"), *rows(1, 50, "1.9"))
    shuffled = zip(rows(8, 50, "1.9"), rows(3, 900, "1.9"), strict=True)
    outcome = compare(old, plain(*(row for both in shuffled for row in both)))
    assert [case["verdict"] for case in outcome.cases.values()] == ["unchanged"] * 2


def test_one_family_can_repeat_its_arguments(compare):
    def run(second):
        again = [row | {"per_family_instance_index": 1} for row in rows(0, second, "1.9")]
        return plain(*rows(0, 900, "1.9"), *again)

    assert compare(run(50), run(150)).failures == {"map #2": "slower"}


def test_a_number_never_takes_a_real_name(compare):
    def run(second):
        return plain(*rows(0, 900, "1.9"), *rows(1, second, "1.9"), *rows(2, 7, "1.9", "map #2"))

    outcome = compare(run(50), run(150))
    assert (len(outcome.cases), outcome.failures) == (3, {"map #3": "slower"})
