"""Calling language models: over HTTP, on this machine, as a command or through a folder."""
