"""AutoMIP (arXiv 2609.39360): long research on one instance, with an idea pool and a tree."""

from heuristry.methods.automip import experiments, readers
from heuristry.methods.automip.search import breach, decide
from heuristry.methods.automip.settings import Settings
from heuristry.methods.method import Anatomy, Job, Method

AUTOMIP = Method(
    name="automip",
    revision=1,
    settings=Settings,
    decide=decide,
    breach=breach,
    verification=experiments,
    anatomy=lambda settings: Anatomy(components=2, call_kinds=4, calls_per_candidate=3),
    jobs={
        "digest": Job("compressor", "automip/digest.jinja", readers.digest),
        "pool": Job("policy", "automip/pool.jinja", readers.pool, schema=readers.pool_schema),
        "write": Job("generator", "automip/write.jinja", readers.program, writes_candidate=True),
        "review": Job(
            "critic", "automip/review.jinja", readers.review, schema=readers.review_schema
        ),
        "propose": Job("policy", "automip/propose.jinja", readers.move, schema=readers.move_schema),
    },
)
