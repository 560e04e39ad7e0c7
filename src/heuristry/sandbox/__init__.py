"""Running code that nobody has vouched for."""
