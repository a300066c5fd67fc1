# Wrong on purpose: it takes the first empty cell of a row for the gap.
print(1, open(0).read().split()[2].index(".") + 1, "-")
