"""The long-lived host of many runs, and its read-only HTTP routes."""
