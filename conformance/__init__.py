"""Runs other projects' test suites on greed_array. See docs/conformance.md."""
