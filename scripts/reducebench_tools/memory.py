"""How much memory this process may still take."""

import re
from pathlib import Path


def _number(path: Path, key: str = "") -> int | None:
    try:
        found = re.search(rf"^{key}\s*(\d+)", path.read_text(), re.MULTILINE)
    except OSError:
        return None
    return int(found[1]) if found else None


def free_bytes(root: Path = Path("/")) -> int | None:
    """Within the container's limit, if it has one; None where the system does not say."""
    kibibytes = _number(root / "proc/meminfo", "MemAvailable:")
    bounds = [] if kibibytes is None else [kibibytes * 1024]
    for folder, limit_file, in_use in (
        (root / "sys/fs/cgroup", "memory.max", "anon "),
        (root / "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
    ):
        if (limit := _number(folder / limit_file)) is not None:
            bounds.append(max(0, limit - (_number(folder / "memory.stat", in_use) or 0)))
    return min(bounds, default=None)
