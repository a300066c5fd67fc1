#!/usr/bin/env pypy3
import __pypy__
print(1, open(0).read().split()[2].index(".") + 1, "-")
