"""What to take from a folder of instances."""

import re
from pathlib import PurePath

_COMPANIONS = re.compile(
    r"^(\.|~\$)|~$|^(thumbs\.db|desktop\.ini)$"
    r"|^(readme|licen[cs]e|copying|sources|bks|optima)(?![a-z])|best[-_ ]?(known|feasible)"
    r"|(^|[-_. ])solutions?(?![a-z])|\.(md|rst|pdf|html|png|json|py|bak|sol|tour|opt)$"
)


def is_instance_file(name: str) -> bool:
    """All but known companions, so that an instance in an odd format is refused, not skipped."""
    return not _COMPANIONS.search(PurePath(name).name.lower())
