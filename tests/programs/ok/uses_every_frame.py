import sys
def dive(depth):
    return dive(depth - 1) if depth else 1
assert sys.getrecursionlimit() == 1000
dive(998)
sys.setrecursionlimit(2000)
print(dive(1998), sys.stdin.read().split()[2].index(".") + 1, "-")
