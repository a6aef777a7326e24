"""The pytest plugins that the runners load."""
