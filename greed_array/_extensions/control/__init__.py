"""Steering and watching the runtime."""
