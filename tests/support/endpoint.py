"""The simulated endpoint as a fixture."""
