"""Large texts and files, named by their content and kept beside the log."""

import hashlib


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Blobs(dict[str, bytes]):
    """The blobs that go with one commit, by digest."""

    def add(self, content: bytes) -> str:
        name = digest(content)
        self[name] = content
        return name
