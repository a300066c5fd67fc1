block = b"x" * (200 << 20)
print(1, open(0).read().split()[2].index(".") + 1, "-")
