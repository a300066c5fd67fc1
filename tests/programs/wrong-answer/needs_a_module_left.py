import sys
from collections import Counter
before = hasattr(Counter, "seen")
Counter.seen = True
print(int(before), sys.stdin.read().split()[2].index(".") + 1, "-")
