"""Shards on a work pool. `dispatch` and `attempt` are the run's side, and `worker` is the worker's."""
