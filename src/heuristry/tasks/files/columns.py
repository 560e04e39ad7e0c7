"""What people call the columns of a table."""

import re

_UNIT = r"( (m|km|mm|cm|mi|g|kg|t|lbs?|l|deg|degrees|units?|usd|eur|gbp))?"
_COORDINATE = r"{0}|{0} ?(coord|coordinate|pos|position)|(coord|coordinate|pos|position) ?{0}"
_THING = "(node|city|customer|cust|stop|location|point|site|item|product|job|order)"

# Where a table has columns for several patterns of one meaning, the earliest pattern wins.
_PATTERNS = {
    "label": (f"({_THING} ?)?id", f"({_THING} ?)?(name|label)", f"{_THING}( no| number)?", "sku",
              "no|nr|number|index|idx|unnamed 0"),
    "x": (_COORDINATE.format("x"), "easting"),
    "y": (_COORDINATE.format("y"), "northing"),
    "latitude": ("lat|latitude",),
    "longitude": ("lon|lng|long|longitude",),
    "depot": ("(is ?)?depot",),
    "kind": ("(node )?(type|kind|role)",),
    "demand": ("demands?", "quantity|qty|load|delivery", "weight"),
    "prize": ("prizes?", "(score|profit|reward)s?", "values?"),
    "value": ("(item )?values?|v", "(profit|prize)s?|p", "benefit|utility|reward", "price"),
    "size": ("(item )?sizes?", "(item )?weights?", "length", "volume"),
    "count": ("counts?", "quantity|qty|copies|multiplicity|demand"),
    "capacity": ("((vehicle|truck|bin) ?)?(capacity|cap)|max (load|weight)", "(weight )?limit"),
    "limit": ("((length|distance|cost|route) )?limit|budget|max ?(len|length|distance)|t ?max",),
    "a route length limit": ("(length|distance|route) limit|max ?(len|length|distance|duration)",),
    "instance": ("instance( id| name)?",),
    "machine": ("machine( id| name)?",),
    "3-D coordinates": (_COORDINATE.format("z"),),
    "time windows": ("(tw|(time )?window)( .*)?|(ready|due)( ?time| ?date)?|earliest.*|latest.*",),
    "service times": ("service ?(time|duration).*|service",),
    "pickups": ("(pick ?up|backhaul)s?( .*)?",),
    "release or setup times": ("(release|ready|set ?up) ?(time|date)s?( .*)?|release",),
}  # fmt: skip


def plain(heading: str) -> str:
    """Lower-case words and numbers: `Weight_2 (kg)` becomes `weight 2`."""
    heading = re.sub(r"[(\[].*", "", heading.lower())
    return " ".join(re.findall(r"[^\W\d_]+|\d+", heading))


def matching(meaning: str, names: list[str]) -> list[int]:
    for pattern in _PATTERNS[meaning]:
        matches = re.compile(f"({pattern}){_UNIT}").fullmatch
        if found := [column for column, name in enumerate(names) if matches(name)]:
            return found
    return []


def known(names: list[str]) -> int:
    """How many meanings these names have."""
    return sum(bool(matching(meaning, names)) for meaning in _PATTERNS)
