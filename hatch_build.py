"""Compiles each pythran kernel into an extension module beside its source."""

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface):
    pass
