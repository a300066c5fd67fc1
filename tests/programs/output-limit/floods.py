while True:
    print("1 3 -" * 100)
