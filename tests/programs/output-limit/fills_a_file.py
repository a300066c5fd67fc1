with open("file", "wb") as file:
    for _ in range(70):
        file.write(bytes(1 << 20))
