"""The benchmark tasks, a file each, and what their families share."""
