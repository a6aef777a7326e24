"""Adapters, memory, commands and transfers: the only importer of wgpu."""
