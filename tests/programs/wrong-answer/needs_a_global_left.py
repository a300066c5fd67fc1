import sys
def note(seen=[]):
    seen.append(1)
    return len(seen) > 1
before = note() or "before" in globals() or sys.getrecursionlimit() == 5000 or sys.stdout.line_buffering
sys.setrecursionlimit(5000)
sys.stdout.reconfigure(line_buffering=True)
print(int(before), sys.stdin.read().split()[2].index(".") + 1, "-")
