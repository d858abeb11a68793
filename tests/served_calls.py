"""A pytest plugin that counts the calls that the backend serves, for NetworkX's own tests."""

import json
from collections import Counter

from nx_spectral.backend import interface

served = Counter()


def pytest_configure():
    def counting(name, function):
        def serve(*args, **kwargs):
            result = function(*args, **kwargs)
            served[name] += 1
            return result

        return serve

    for name in interface._FAMILY:
        setattr(interface, name, counting(name, getattr(interface, name)))


def pytest_unconfigure():
    print(json.dumps(served))
