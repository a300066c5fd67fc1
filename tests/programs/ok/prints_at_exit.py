import atexit, io, os, sys
sys.stdout = buffer = io.StringIO()
atexit.register(lambda: os.write(1, buffer.getvalue().encode()))
if __name__ == "__main__":
    print(1, sys.stdin.read().split()[2].index(".") + 1, "-")
    sys.exit()
print("unreachable")
