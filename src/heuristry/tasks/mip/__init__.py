"""One MILP or MINLP instance: reading it, running experiments on it and checking solutions."""
