import sys, threading, time
before = threading.active_count() > 1
threading.Thread(target=time.sleep, args=[5], daemon=True).start()
print(int(before), sys.stdin.read().split()[2].index(".") + 1, "-")
