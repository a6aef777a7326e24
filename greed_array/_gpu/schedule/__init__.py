"""Decides what is stored, when, and what shares a kernel."""
