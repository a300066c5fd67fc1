print(1, open("dev/stdin").read().split()[2].index(".") + 1, "-")
