from sys import *
before = "seen" in path
path.append("seen")
print(int(before), stdin.read().split()[2].index(".") + 1, "-")
