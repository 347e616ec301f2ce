"""Finds each case's counterpart. Devices pair by hardware, never by index or driver."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from .. import text
from ..errors import InputError
from ..grouping import group_by
from ..model import Case, Check, Device, Run

Item = TypeVar("Item")
Places = Callable[[Run], dict[str, str]]  # a run's device ids, to names that both sides share


class Seen(NamedTuple):
    run: Run
    case: Case


@dataclass(eq=False)
class Pair(Generic[Item]):
    """One thing as each side's runs saw it, oldest first. Either side may be empty."""

    device: str
    old: list[Item] = field(default_factory=list)
    new: list[Item] = field(default_factory=list)


@dataclass
class Pairing:
    devices: list[Pair[Device]]
    cases: list[Pair[Seen]]
    checks: list[Pair[Check]]
    sides: tuple[str, str] = ("Old", "New")


def _pair(
    sides: list[tuple[list[Run], Places]],
    entries: Callable[[Run], Iterator[tuple[Device, str, Item]]],
) -> list[Pair[Item]]:
    pairs: dict[tuple[str, str], Pair[Item]] = {}
    for is_new, (runs, places_in) in enumerate(sides):
        for run in runs:
            places = places_in(run)
            for device, name, item in entries(run):
                if place := places.get(device.id):
                    pair = pairs.setdefault((place, name), Pair(place))
                    (pair.new if is_new else pair.old).append(item)
    return list(pairs.values())


def _pairing(sides: list[tuple[list[Run], Places]]) -> Pairing:
    return Pairing(
        _pair(sides, lambda run: ((device, "", device) for device in run.devices)),
        _pair(sides, lambda run: ((c.device, c.portable_name, Seen(run, c)) for c in run.cases)),
        _pair(sides, lambda run: ((check.device, check.name, check) for check in run.checks)),
    )


def pair_by_hardware(old: list[Run], new: list[Run]) -> Pairing:
    old_ids, new_ids = ({d.physical_id for run in side for d in run.devices} for side in (old, new))
    on_both_sides = old_ids & new_ids

    def places(run: Run) -> dict[str, str]:
        # Among identical cards, one that is on both sides meets itself.
        ordered = sorted(
            run.devices, key=lambda d: (d.physical_id not in on_both_sides, d.physical_id)
        )
        return {
            device.id: f"{hardware} #{number}" if number > 1 else hardware
            for hardware, twins in group_by(ordered, lambda device: device.hardware).items()
            for number, device in enumerate(twins, 1)
        }

    return _pairing([(old, places), (new, places)])


def _find_device(runs: list[Run], wanted: str) -> Device:
    devices = [device for run in runs for device in run.devices]
    key = wanted.lower()
    found = [device for device in devices if key in (device.id.lower(), device.backend)] or [
        device for device in devices if key in f"{device.name}\n{device.hardware}".lower()
    ]
    if len({(device.id, device.hardware) for device in found}) != 1:
        choices = text.listing((f"{d.id} = {d.hardware}" for d in found or devices), 12)
        problem = "matches several devices" if found else "matches no device"
        raise InputError(f"--devices: '{wanted}' {problem}; choose among {choices}")
    return found[0]


def _names(one: Device, other: Device) -> tuple[str, str]:
    """The hardware's names, and what tells the two apart where those are the same."""
    if one.hardware != other.hardware:
        return one.hardware, other.hardware
    first, second = (one.id, other.id) if one.id != other.id else ("old", "new")
    return f"{one.hardware}, {first}", f"{other.hardware}, {second}"


def pair_devices(old: list[Run], new: list[Run], first: str, second: str) -> Pairing:
    """Pairs device `first` of the old runs with device `second` of the new."""
    one, other = _find_device(old, first), _find_device(new, second)
    if old is new and one == other:
        raise InputError(f"--devices: '{first}' and '{second}' are both {one.id}; name two devices")
    place = f"{other.hardware} against {one.hardware}"

    def only(chosen: Device) -> Places:
        return lambda run: {
            device.id: place
            for device in run.devices
            if (device.id, device.hardware) == (chosen.id, chosen.hardware)
        }

    pairing = _pairing([(old, only(one)), (new, only(other))])
    pairing.sides = _names(one, other)
    pairing.cases = [pair for pair in pairing.cases if pair.old and pair.new]
    pairing.checks = [pair for pair in pairing.checks if pair.old and pair.new]
    return pairing
