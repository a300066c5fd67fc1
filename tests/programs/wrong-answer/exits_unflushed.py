import os
out = open(1, "w")
print(1, open(0).read().split()[2].index(".") + 1, "-", file=out)
os._exit(0)
