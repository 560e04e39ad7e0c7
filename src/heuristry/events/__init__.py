"""The log: event types, their stored form, and the Redis that holds them."""
