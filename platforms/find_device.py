"""Prints the first device whose description holds some words, so that no other is tested in its place."""

import sys

import greed_array as xp

if __name__ == "__main__":
    devices = xp.__array_namespace_info__().devices()
    matching = [device for device in devices if sys.argv[1] in device.description]
    if not matching:
        sys.exit(f"There is no {sys.argv[1]} adapter, only: {', '.join(device.description for device in devices)}")
    print(matching[0])
