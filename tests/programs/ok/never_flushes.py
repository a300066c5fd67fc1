out = open(1, "w")
def main():
    input()
    out.write(f"1 {input().index('.') + 1} -")
main()
