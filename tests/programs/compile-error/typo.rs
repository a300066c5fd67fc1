fn main() { undeclared }
