"""Calling language models: over HTTP, or one that runs on this machine."""
