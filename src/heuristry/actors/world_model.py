"""The world model carries out one of the policy's actions, and so gives a rollout."""

from heuristry.actors.generator import Generator
from heuristry.actors.role import ModelRole
from heuristry.core.messages import Reply
from heuristry.methods.engine.questions import WriteProgram
from heuristry.methods.parsing.extraction import Program


class WorldModel(ModelRole[WriteProgram]):
    """Unlike the generator, it chooses nothing: its prompt names the parents and a directive."""

    @staticmethod
    def read(question: WriteProgram, reply: Reply) -> Program:
        """It is read as the generator's is. One that ignores the directive is not unusable:
        its score, and then the critics, pass judgement on that."""
        return Generator.read(question, reply)
