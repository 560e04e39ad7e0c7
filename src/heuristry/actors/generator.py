"""The generator writes a program from the problem and from what the search has learned."""

from heuristry.actors.role import ModelRole
from heuristry.core.messages import Reply
from heuristry.methods.engine.questions import WriteProgram
from heuristry.methods.parsing import extraction
from heuristry.methods.parsing.extraction import Program
from heuristry.methods.parsing.replies import UnusableError


class Generator(ModelRole[WriteProgram]):
    """It writes SimpleEvol's attempts, PathWise's first population and AutoMIP's experiments."""

    @staticmethod
    def read(question: WriteProgram, reply: Reply) -> Program:
        """A reply is unusable if it has no program or fitting edit, or was cut off inside one.

        Code with a syntax error is an answer: its evaluation tells the model what is wrong.
        """
        is_probe = question.probes_left is not None and extraction.is_probe(reply)
        if is_probe and not question.probes_left:
            raise UnusableError('No probe is left. Give the experiment, after "Description:".')
        found = extraction.program(reply, question.task, question.shown, question.numbers)
        return found._replace(is_probe=is_probe)
