"""Users' own problems: a task file, or a folder in OpenEvolve's form."""
