import threading, time
def main():
    time.sleep(0.01)
    print(1, open(0).read().split()[2].index(".") + 1, "-")
threading.Thread(target=main).start()
