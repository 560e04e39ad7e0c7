"""The actors that do a run's work, on one asyncio loop."""
