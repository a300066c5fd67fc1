def dive(depth):
    return dive(depth - 1) if depth else 1
print(dive(999), open(0).read().split()[2].index(".") + 1, "-")
