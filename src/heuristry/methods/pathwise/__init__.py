"""PathWise (arXiv 2601.20539): a policy, a world model and two critics plan over a graph."""

from heuristry.methods import scoring
from heuristry.methods.candidates import FIRST_ATTEMPT, read_candidate
from heuristry.methods.method import Job, Method
from heuristry.methods.pathwise import readers
from heuristry.methods.pathwise.search import Settings, anatomy, breach, decide

PATHWISE = Method(
    name="pathwise",
    revision=1,
    settings=Settings,
    decide=decide,
    breach=breach,
    verification=scoring,
    anatomy=anatomy,
    jobs={
        "initial": FIRST_ATTEMPT,
        "policy": Job(
            "policy",
            "pathwise/policy.jinja",
            readers.actions,
            schema=readers.actions_schema,
            fallback=readers.fallback_actions,
        ),
        "rollout": Job(
            "world_model", "pathwise/rollout.jinja", read_candidate, writes_candidate=True
        ),
        "policy_critic": Job("critic", "pathwise/policy_critic.jinja", readers.reflection),
        "world_model_critic": Job(
            "critic", "pathwise/world_model_critic.jinja", readers.reflection
        ),
    },
)
